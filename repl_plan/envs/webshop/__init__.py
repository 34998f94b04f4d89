"""WebShop, by Yao, Chen, Yang and Narasimhan: find and buy the product that an instruction describes."""
