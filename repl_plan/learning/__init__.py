"""What is made of the pool's runs: skills, and the evidence for them."""
