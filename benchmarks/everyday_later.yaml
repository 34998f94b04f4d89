# New lines for the judgement tasks, 30 for each later pass. They are model-written and model-labelled.
animals:
  bottle: false
  guitar: false
  owl: true
  zebra: true
  mirror: false
  dolphin: true
  frog: true
  wallet: false
  goat: true
  candle: false
  squirrel: true
  pillow: false
  bread: false
  pencil: false
  horse: true
  bicycle: false
  ladder: false
  penguin: true
  table: false
  carpet: false
  river: false
  window: false
  wolf: true
  shark: true
  eagle: true
  blanket: false
  engine: false
  garden: false
  mountain: false
  giraffe: true
  tractor: false
  gorilla: true
  camel: true
  otter: true
  donkey: true
  hedgehog: true
  staircase: false
  button: false
  envelope: false
  leopard: true
  notebook: false
  umbrella: false
  parrot: true
  pigeon: true
  sheep: true
  lamp: false
  spoon: false
  jacket: false
  lizard: true
  castle: false
  soap: false
  kettle: false
  whale: true
  piano: false
  bridge: false
  chimney: false
  helmet: false
  desert: false
  scissors: false
  elephant: true
complaints:
  The room was filthy and smelled of smoke.: true
  Everything arrived safely and well packed.: false
  I waited two hours on the phone and nobody answered.: true
  Please pass my thanks to the driver.: false
  Half of the plates were cracked when I opened the box.: true
  My refund is a month overdue and I am fed up.: true
  Your staff laughed at me when I asked for help.: true
  You sent me the wrong size for the third time.: true
  I love the new menu.: false
  Your guide made the tour a joy.: false
  The new shop looks fantastic.: false
  The technician never turned up, which cost me a day's pay.: true
  The blender broke on the second day and I want my money back.: true
  The coffee here is the best in town.: false
  The jacket fits perfectly.: false
  The flowers were beautiful, thank you.: false
  Thanks for the birthday voucher!: false
  Great service as always.: false
  We had a wonderful stay at your hotel.: false
  You raised my bill without telling me, and that is unacceptable.: true
  Your website crashed and lost my whole order.: true
  The repair was quick and fairly priced.: false
  My daughter adores her new bicycle.: false
  Your team solved my problem in minutes.: false
  The parcel came a day early, which was a nice surprise.: false
  I have recommended you to all my friends.: false
  It was a pleasure to deal with you.: false
  The battery dies after ten minutes, which is useless.: true
  The instructions were clear and easy to follow.: false
  The soup was cold and the waiter ignored us.: true
  Many thanks for the helpful advice.: false
  Your app saves me so much time.: false
  The children loved the swimming lesson.: false
  Excellent work on the garden.: false
  My suitcase came back torn and you refuse to pay.: true
  The heating has been broken for a week and you have done nothing.: true
  The milk you delivered was sour.: true
  The printer jams on every page and support is no help.: true
  We will certainly come again.: false
  The bus was an hour late again and I missed my exam.: true
  Your nurse was kind and patient.: false
  The cake was delicious and everyone enjoyed it.: false
  I appreciate how quickly you replied.: false
  You cancelled my booking without a word of apology.: true
  The paint peeled off within days, which is very poor.: true
  The course taught me a great deal, thank you.: false
  Best haircut I have ever had.: false
  The book is a delight from start to finish.: false
  The sofa is even nicer than in the picture.: false
  You billed me for a service that I never ordered.: true
  I was promised delivery on Monday and still have nothing.: true
  The train was clean and right on time.: false
  The shoes fell apart after one walk.: true
  I am very happy with my new phone.: false
  The update deleted all my photos and I am very angry.: true
  Thank you for the speedy refund.: false
  Your prices are very reasonable.: false
  The concert was brilliantly organised.: false
  I keep getting your adverts although I told you to stop.: true
  What a friendly welcome we got!: false
languages:
  Das Geschäft schließt um sechs Uhr.: German
  Der Hund schläft unter dem Tisch.: German
  Wo ist die nächste Apotheke?: German
  Ma sœur habite près de la mer.: French
  Le chat dort sur le canapé.: French
  She reads a book every evening.: English
  Meine Mutter backt einen Kuchen.: German
  They bought a new house last year.: English
  Je cherche une chambre pour deux nuits.: French
  J'ai oublié mes lunettes au bureau.: French
  We are going to the market tomorrow.: English
  The shop opens at nine.: English
  He drinks tea without sugar.: English
  My brother works in a hospital.: English
  Er liest jeden Tag die Zeitung.: German
  Où se trouve la bibliothèque ?: French
  I forgot my umbrella at home.: English
  Nous mangeons du pain et du fromage.: French
  Where is the nearest station?: English
  Ich möchte ein Glas Milch.: German
  Das Wetter ist heute schön.: German
  The weather is cold today.: English
  Les enfants vont à l'école à pied.: French
  Die Kinder spielen im Hof.: German
  Il pleut depuis ce matin.: French
  The children are playing in the garden.: English
  Wir wohnen in einer kleinen Wohnung.: German
  Le musée est fermé le lundi.: French
  Elle chante très bien.: French
  Ich fahre morgen mit dem Zug.: German
  Wir gehen am Sonntag wandern.: German
  This road leads to the harbour.: English
  Mein Bruder studiert Medizin.: German
  Le facteur passe à dix heures.: French
  Unsere Nachbarn sind sehr freundlich.: German
  Ils ont vendu leur voiture.: French
  Mon père prépare le dîner.: French
  The kitchen needs a new floor.: English
  I would like a glass of water.: English
  Winter is my favourite season.: English
  La rue est pleine de monde.: French
  Ich habe gestern einen Brief geschrieben.: German
  Im Winter wird es früh dunkel.: German
  Pouvez-vous parler plus lentement ?: French
  Nous avons visité un vieux château.: French
  Das Fenster ist offen.: German
  Please close the window.: English
  We missed the last bus.: English
  Der Kaffee ist noch zu heiß.: German
  The film starts in ten minutes.: English
  Können Sie mir bitte helfen?: German
  Elle a perdu son portefeuille.: French
  Il fait chaud dans la cuisine.: French
  The teacher asked a hard question.: English
  Sie hat ihren Regenschirm vergessen.: German
  She wrote a letter to her aunt.: English
  Die Straße ist wegen Bauarbeiten gesperrt.: German
  Our neighbours have two dogs.: English
  Les vacances commencent la semaine prochaine.: French
  J'aime beaucoup cette chanson.: French
capitals:
  France: Paris
  Kenya: Nairobi
  Spain: Madrid
  Canada: Ottawa
  Italy: Rome
  Thailand: Bangkok
  Cuba: Havana
  Greece: Athens
  Sweden: Stockholm
  Iran: Tehran
  Portugal: Lisbon
  Ghana: Accra
  Austria: Vienna
  Chile: Santiago
  Poland: Warsaw
  Iraq: Baghdad
  Ireland: Dublin
  Nepal: Kathmandu
  Hungary: Budapest
  Senegal: Dakar
  Finland: Helsinki
  Vietnam: Hanoi
  Belgium: Brussels
  Uruguay: Montevideo
  Russia: Moscow
  Jordan: Amman
  Croatia: Zagreb
  Uganda: Kampala
  Australia: Canberra
  Latvia: Riga
  Germany: Berlin
  China: Beijing
  Denmark: Copenhagen
  Argentina: Buenos Aires
  Turkey: Ankara
  Morocco: Rabat
  Romania: Bucharest
  Lebanon: Beirut
  Ecuador: Quito
  Serbia: Belgrade
  Pakistan: Islamabad
  Bulgaria: Sofia
  Ethiopia: Addis Ababa
  Venezuela: Caracas
  Estonia: Tallinn
  South Korea: Seoul
  Tunisia: Tunis
  Slovakia: Bratislava
  Jamaica: Kingston
  Bangladesh: Dhaka
  Lithuania: Vilnius
  Angola: Luanda
  Qatar: Doha
  Slovenia: Ljubljana
  New Zealand: Wellington
  Zambia: Lusaka
  Albania: Tirana
  Philippines: Manila
  Nigeria: Abuja
  Syria: Damascus
