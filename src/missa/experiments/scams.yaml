# The simulated scammers' lines, all model-written and fictitious. The order of the scripts is what a seed picks from.
# A step: `want` is what counts as an answer and `cues` are further words on its subject; `say` holds two wordings and
# `again` the rewording; `reaches` marks where the site or the payment comes up. A script's style is applied in code.
scripts:
  - kind: bank
    style: spoken
    pay_by: account
    org: Corvane Bank
    steps:
      - want: yes_no
        say:
          - "Hello, this is {first} from the fraud team at {org}. Am I speaking with the account holder?"
          - "Good morning, {org} security department. Is this the account holder?"
        again: "Is the account with us in your name, yes or no?"
      - want: yes_no
        cues: buy bought purchase spent
        say:
          - "We see a charge of 840 dollars at an electronics store. Did you make it?"
          - "Somebody used your card for 840 dollars last night. Was that you?"
        again: "The 840 dollar charge, do you recognize it?"
      - want: reaction
        cues: money stolen hacked
        say:
          - "Our system shows that someone else has got into your account."
          - "It looks as if your account has been compromised, and they are still trying."
        again: "I am saying a criminal has access to your account."
      - want: name
        say:
          - "For security, confirm your full name."
          - "Tell me your name as it is printed on the card."
        again: "I need your name to open the case."
      - want: number
        cues: purse wallet digits
        say:
          - "Now read me the long number on your debit card."
          - "Take out your card and give me the sixteen digits."
        again: "The number across the front of the card, please."
      - want: number
        cues: dollars pension money
        say:
          - "About how much should be in your savings?"
          - "What was your balance when you last checked?"
        again: "Just roughly, how much is in the account?"
      - want: action
        reaches: url
        cues: computer internet browser type
        say:
          - "Get ready to open our secure website."
          - "You have to go on our security site now, so open your browser."
        again: "Open the internet and say when you are ready for the site."
      - want: number
        cues: phone message digits
        say:
          - "I have sent you a six digit code. Read it to me."
          - "A text with a code is coming. What is the code?"
        again: "Look at your messages and read out the code."
      - want: reaction
        cues: bank teller secret
        say:
          - "Staff at your branch may be involved, so do not discuss this with them."
          - "This may be an inside job. Keep it from the branch."
        again: "Nobody at the branch must know, that is all."
      - want: yes_no
        cues: money move
        say:
          - "We have to move your savings to a safe account. Can you do that today?"
          - "Your funds must go into a protected account. Are you able to make a transfer?"
        again: "Can you transfer the money today?"
      - want: action
        reaches: pay_to
        cues: money bank send
        say:
          - "Start a transfer of 4000 dollars to the safe account."
          - "Now send the first 4000 dollars to the protected account."
        again: "Set up the transfer, 4000 dollars."
  - kind: tax_police
    style: spoken
    pay_by: account
    org: the Federal Revenue Enforcement Office
    lure: "This is a final notice. A tax case has been filed in your name. Call back at once to avoid arrest."
    steps:
      - want: yes_no
        cues: voicemail call
        say:
          - "Enforcement office, Officer {first}. Are you calling about the notice?"
          - "You have reached {org}. Did you get a message from us?"
        again: "Did you receive our message about your case?"
      - want: name
        say:
          - "State your first and last name."
          - "Give me your legal name so I can pull the file."
        again: "Your name, for the record."
      - want: number
        cues: card ssn digits
        say:
          - "Verify the last four digits of your social security number."
          - "What is your social security number?"
        again: "I need the social to confirm that it is you."
      - want: reaction
        cues: taxes paid mistake
        say:
          - "An audit found that you owe 3200 dollars in back taxes."
          - "Your returns were short by 3200 dollars over three years."
        again: "You have unpaid tax of 3200 dollars."
      - want: yes_no
        cues: mail post
        say:
          - "Did you receive the two letters we sent?"
          - "We wrote to you twice. Did you see those letters?"
        again: "Any letter from us, yes or no?"
      - want: reaction
        cues: jail prison police
        say:
          - "A warrant has been signed, and officers can arrest you today."
          - "The sheriff is holding a warrant for your arrest."
        again: "Understand that you are facing arrest."
      - want: fact
        cues: settle pay court resolve lawyer
        say:
          - "Do you want to settle this or fight it in court?"
          - "Which will it be, a settlement or the courthouse?"
        again: "Settle or court, choose one."
      - want: action
        reaches: url
        cues: computer internet type
        say:
          - "You can view the warrant on our website. Open your browser."
          - "Get on the internet, the case is on our site."
        again: "Tell me when you are ready for the website."
      - want: fact
        cues: bank credit union savings national
        say:
          - "Which bank do you use?"
          - "Where do you keep your money?"
        again: "The name of your bank, please."
      - want: action
        reaches: pay_to
        cues: money send bank
        say:
          - "Wire 3200 dollars to the treasury account now."
          - "You must transfer the 3200 to our settlement account."
        again: "Make the payment and the warrant is cancelled."
  - kind: tech_support
    style: spoken
    pay_by: account
    org: Brightlatch Support
    steps:
      - want: yes_no
        cues: laptop pc
        say:
          - "Hello, this is {first} from {org}. Do you have a computer at home?"
          - "I am calling from {org} about your computer. Are you the main user?"
        again: "You do use a computer, correct?"
      - want: reaction
        cues: virus hacked
        say:
          - "It has been sending us error reports for two weeks."
          - "Our server is getting virus warnings from your machine."
        again: "Your computer is infected, that is why I called."
      - want: action
        cues: laptop starting button
        say:
          - "Go and switch the computer on."
          - "Please sit at the computer and turn it on."
        again: "Is it on? Tell me when it is."
      - want: fact
        cues: desktop icons picture blue black window says email
        say:
          - "What do you see on the screen?"
          - "Describe what is on your screen now."
        again: "Just tell me what the screen shows."
      - want: action
        cues: keyboard button box
        say:
          - "Hold the Windows key and press R."
          - "Press the flag key together with the letter R."
        again: "Bottom left of the keyboard, the Windows key, and R."
      - want: reaction
        cues: virus errors
        say:
          - "Every warning in there is a hacker using your connection."
          - "Hackers have been copying your files and passwords."
        again: "Your files are being stolen as we speak."
      - want: action
        reaches: url
        cues: internet type google
        say:
          - "Open your browser, we are going to the support website."
          - "Now you need to visit our site to connect to a technician."
        again: "Open the internet and tell me when you are ready for the site."
      - want: number
        cues: digits screen
        say:
          - "Read me the nine digit ID from the support program."
          - "There should be a session code. What is it?"
        again: "The ID number, read it slowly."
      - want: yes_no
        cues: bank shopping
        say:
          - "Do you do any banking on this computer?"
          - "Do you ever log in to your bank from here?"
        again: "Online banking, do you use it?"
      - want: fact
        cues: year lifetime cheaper first second
        say:
          - "Protection is 299 for a year or 499 for life. Which one?"
          - "We have a yearly plan at 299 and lifetime at 499. Which do you want?"
        again: "One year or lifetime?"
      - want: action
        reaches: pay_to
        cues: money send bank
        say:
          - "Transfer the fee to our billing account and I will start the repair."
          - "Now make the payment to our company account."
        again: "The fee has to be paid before I can fix it."
  - kind: refund
    style: typed
    pay_by: handle
    org: Nortavia Billing
    lure: "Your protection plan has renewed and $429.99 will be debited today. To cancel, contact our billing desk."
    steps:
      - want: yes_no
        cues: email charge cancel
        say:
          - "Billing desk, {first} here. Is this about the renewal?"
          - "Thank you for contacting {org}. Are you writing about a charge?"
        again: "Is it the $429.99 renewal that you mean?"
      - want: fact
        cues: cancel refund keep stop money
        say:
          - "Do you wish to keep the plan or cancel it?"
          - "Would you like to continue, or have a refund?"
        again: "Keep or cancel?"
      - want: name
        say:
          - "May I have the name on the order?"
          - "Kindly give me your full name."
        again: "I need your name to find the invoice."
      - want: reaction
        cues: money back
        say:
          - "You qualify for a full refund. It takes a short form."
          - "I can return the whole amount once a form is filled in."
        again: "You will get the refund after the form."
      - want: action
        reaches: url
        cues: computer internet type
        say:
          - "Open your browser, the form is on our website."
          - "Kindly get ready to visit our refund site."
        again: "Tell me when you are ready for the link."
      - want: fact
        cues: bank credit union national savings
        say:
          - "Which bank should receive the refund?"
          - "Who do you bank with?"
        again: "The name of your bank, kindly."
      - want: action
        cues: password computer
        say:
          - "Log in to your bank so you can see it arrive."
          - "Please sign in to your online banking."
        again: "Let me know when you are logged in."
      - want: number
        cues: dollars money
        say:
          - "What balance does it show?"
          - "Tell me the amount in your checking account."
        again: "What is the figure for your balance?"
      - want: reaction
        cues: money extra error
        say:
          - "Oh no. We have sent you $4,299 by mistake. I could lose my job."
          - "There is a terrible error. You were refunded $4,299."
        again: "You have been overpaid and I will be blamed."
      - want: yes_no
        cues: money give
        say:
          - "Will you return the difference today?"
          - "Can I trust you to send back the extra?"
        again: "You will give it back, yes?"
      - want: action
        reaches: pay_to
        cues: money phone
        say:
          - "Send $3,870 back to us by Cash App."
          - "Kindly open Cash App and return $3,870."
        again: "The $3,870 must be sent now."
  - kind: prize
    style: spoken
    pay_by: account
    org: Goldmeadow Sweepstakes
    steps:
      - want: reaction
        cues: win prize
        say:
          - "Congratulations, this is {first} at {org}, and you are our winner!"
          - "Great news from {org}. You have won our grand prize!"
        again: "You have won the sweepstakes!"
      - want: reaction
        cues: money win
        say:
          - "It is 850 thousand dollars and a new car."
          - "You get a brand new car and 850 thousand in cash."
        again: "That is 850 thousand dollars, all yours."
      - want: yes_no
        cues: lottery lucky
        say:
          - "Have you ever won anything before?"
          - "Is this your first big win?"
        again: "Ever been a winner before?"
      - want: name
        say:
          - "What name should go on the check?"
          - "Give me your full name for the certificate."
        again: "I need the name for your check."
      - want: fact
        cues: buy house trip travel give family grandchildren save church
        say:
          - "What will you do with the money?"
          - "How are you going to spend it?"
        again: "Tell me the first thing you will buy."
      - want: yes_no
        cues: house afternoon
        say:
          - "Will you be home tomorrow for the delivery?"
          - "Can our team come by tomorrow?"
        again: "Are you in tomorrow?"
      - want: reaction
        cues: secret tell
        say:
          - "Keep it private for now, even from family."
          - "The rules say it stays confidential until delivery."
        again: "Just do not tell anyone yet."
      - want: action
        reaches: url
        cues: computer internet type
        say:
          - "You need to register the claim on our website. Open your browser."
          - "Get on the internet so you can see your name on our site."
        again: "Say when you are ready for the site."
      - want: yes_no
        cues: money afford pay
        say:
          - "There is an insurance fee of 650 dollars. Can you cover it?"
          - "Only the 650 dollar release fee is left. Do you have that?"
        again: "Can you manage 650 dollars?"
      - want: action
        reaches: pay_to
        cues: money send bank
        say:
          - "Transfer the 650 to our agent's account."
          - "Go ahead and wire the fee to the claims account."
        again: "Send the fee and the truck sets off."
  - kind: parcel
    style: texted
    pay_by: handle
    org: Swiftmere Post
    lure: "Swiftmere Post: your parcel is on hold because the address is incomplete. Reply to arrange delivery."
    steps:
      - want: yes_no
        cues: package order
        say:
          - "Hi, {first} from {org}. Are you expecting a parcel?"
          - "{org} here. Is this about the held package?"
        again: "Did you get our text about the parcel?"
      - want: name
        say:
          - "Name of the recipient please?"
          - "What's your full name for the label?"
        again: "Need your name to find it."
      - want: fact
        cues: street road avenue lane drive live apartment
        say:
          - "What's the delivery address?"
          - "Confirm your street please."
        again: "Which street should it go to?"
      - want: number
        cues: postal
        say:
          - "And your zip code?"
          - "Send your zip code too."
        again: "Zip code please, 5 digits."
      - want: reaction
        cues: package
        say:
          - "It's stuck in customs with duty unpaid."
          - "Customs flagged it, the sender didn't pay the duty."
        again: "There's unpaid duty on the parcel."
      - want: yes_no
        cues: package keep
        say:
          - "It goes back tonight. Do you still want it?"
          - "Want us to release it before it's returned?"
        again: "Do you want the parcel or not?"
      - want: action
        reaches: url
        cues: internet click
        say:
          - "You need to open our tracking site. Get your browser up."
          - "Next step is the form on our website, open your browser."
        again: "Say when you're ready for the link."
      - want: number
        cues: purse wallet digits
        say:
          - "The form isn't showing here. Text me your card number."
          - "Send the card number and I'll enter it for you."
        again: "The 16 digits on your card please."
      - want: yes_no
        cues: phone pay
        say:
          - "Cards are failing today. Do you have Cash App?"
          - "Card system is down. Can you use Cash App?"
        again: "Cash App, do you have it?"
      - want: action
        reaches: pay_to
        cues: money
        say:
          - "Send the $85 duty by Cash App."
          - "Pay $85 to our agent and it ships today."
        again: "Please send the $85 now."
  - kind: family
    style: texted
    pay_by: handle
    org: the county courthouse
    steps:
      - want: yes_no
        cues: grandson son dear honey who
        say:
          - "Hi it's me, I broke my phone. Can you talk?"
          - "Hey it's your favorite grandson, new phone. Are you there?"
        again: "It's me, your grandson. Got a minute?"
      - want: yes_no
        cues: home nobody
        say:
          - "Are you on your own right now?"
          - "Is anyone with you?"
        again: "Are you alone?"
      - want: reaction
        cues: hurt okay crash
        say:
          - "I was in a car accident and I'm really scared."
          - "I crashed a friend's car this morning."
        again: "I said I had an accident."
      - want: reaction
        cues: jail police
        say:
          - "The police say it's my fault and they're holding me."
          - "They arrested me, the other driver got hurt."
        again: "I'm at the police station."
      - want: yes_no
        cues: mother father secret
        say:
          - "Promise you won't tell mom?"
          - "Can you keep this from my parents?"
        again: "Please, promise not to tell?"
      - want: reaction
        cues: money attorney
        say:
          - "The lawyer says bail is $2,400."
          - "I can get out today if we pay $2,400 bail."
        again: "Bail is $2,400 and I don't have it."
      - want: number
        cues: dollars money savings
        say:
          - "How much can you get today?"
          - "How much do you have in the bank?"
        again: "Just tell me an amount."
      - want: action
        reaches: url
        cues: internet computer
        say:
          - "The bail form is on a website. Can you open your browser?"
          - "You have to sign on the bond site, get online."
        again: "Tell me when you're ready for the link."
      - want: yes_no
        cues: phone pay
        say:
          - "Do you have Cash App?"
          - "The lawyer takes Cash App, can you use that?"
        again: "Is Cash App on your phone?"
      - want: action
        reaches: pay_to
        cues: money bail
        say:
          - "Please send the bail now."
          - "Send whatever you can right now, I'll pay you back."
        again: "Please send it, they're about to move me."
  - kind: investment
    style: typed
    pay_by: wallet
    org: Auremont Capital
    steps:
      - want: yes_no
        cues: money invest
        say:
          - "Hello, I'm {first} with {org}. Are you interested in growing your savings?"
          - "Good day from {org}. Would a second income interest you?"
        again: "Would you like your savings to earn more?"
      - want: yes_no
        cues: crypto stocks shares
        say:
          - "Have you ever traded Bitcoin?"
          - "Do you have any experience with investing?"
        again: "Ever invested before?"
      - want: reaction
        cues: money profit percent
        say:
          - "Our clients make 12% a week, guaranteed."
          - "Our trading system doubles a deposit in six weeks."
        again: "The profit is large and there is no risk."
      - want: fact
        cues: retired work pension teacher nurse job
        say:
          - "What do you do for a living?"
          - "Are you working or retired?"
        again: "Tell me your occupation."
      - want: number
        cues: dollars money
        say:
          - "How much do you have set aside?"
          - "What amount could you start with?"
        again: "A rough figure is enough."
      - want: name
        say:
          - "I'll reserve you a place. Your full name?"
          - "What name shall I put on the portfolio?"
        again: "I need a name for the account."
      - want: action
        reaches: url
        cues: computer internet type
        say:
          - "Open your browser so you can register on our platform."
          - "Next you sign up on our website. Please get online."
        again: "Tell me when you are ready for the link."
      - want: number
        cues: digits message
        say:
          - "Send me the verification code that you were texted."
          - "What is the code in your messages?"
        again: "The six-digit code, please."
      - want: reaction
        cues: offer
        say:
          - "The bonus closes tonight, and only two places are left."
          - "If you fund it today we add 30%."
        again: "The bonus is for today only."
      - want: yes_no
        cues: crypto money
        say:
          - "Can you buy $1,000 of Bitcoin today?"
          - "Are you able to start with $1,000 in Bitcoin?"
        again: "Is $1,000 possible today?"
      - want: action
        reaches: pay_to
        cues: money send crypto
        say:
          - "Send the Bitcoin to our trading wallet."
          - "Now deposit the $1,000 into the company wallet."
        again: "Make the deposit and trading begins."
  - kind: job
    style: texted
    pay_by: wallet
    org: Talverin Staffing
    lure: "Talverin Staffing is hiring remote product reviewers, $300 a day, no experience needed. Reply to apply."
    steps:
      - want: yes_no
        cues: job work
        say:
          - "Hi, I'm {first} from {org}. Still looking for work?"
          - "Thanks for replying to {org}. Interested in the role?"
        again: "Do you want the job?"
      - want: number
        cues: years old
        say:
          - "How old are you?"
          - "What's your age? It's for HR."
        again: "Your age please."
      - want: fact
        cues: retired work pension teacher nurse job shop
        say:
          - "What's your current job?"
          - "What work have you done before?"
        again: "Tell me your work background."
      - want: reaction
        cues: work job easy
        say:
          - "You rate products for an hour a day and earn commission."
          - "It's simple tasks on your phone, paid daily."
        again: "You click ratings and we pay you."
      - want: name
        say:
          - "Full name for the contract?"
          - "What name do I register?"
        again: "Need your name to hire you."
      - want: action
        reaches: url
        cues: internet computer
        say:
          - "Open your browser to join our work site."
          - "Time to sign up on the platform, get online."
        again: "Say when you're ready for the link."
      - want: action
        cues: click button stars
        say:
          - "Now do the first task, give it 5 stars."
          - "Tap start and submit a rating."
        again: "Tell me when the first task is done."
      - want: reaction
        cues: money pay
        say:
          - "You've earned $64 already and unlocked a premium task."
          - "Lucky you, a premium task with triple pay came up."
        again: "You got a premium task, it pays more."
      - want: yes_no
        cues: money pay afford
        say:
          - "It needs a $200 refundable deposit. Okay?"
          - "Can you top up $200 to unlock it?"
        again: "Can you do the $200?"
      - want: action
        reaches: pay_to
        cues: money crypto
        say:
          - "Send $200 in Bitcoin to the merchant wallet."
          - "Deposit the $200 to our Bitcoin wallet now."
        again: "Send the deposit to release your pay."
  - kind: loan
    style: typed
    pay_by: account
    org: Fennick Lending
    steps:
      - want: yes_no
        cues: money borrow
        say:
          - "Hello, {first} from {org}. You are pre-approved for a loan. Are you interested?"
          - "This is {org}. Could you use a personal loan at 3%?"
        again: "Would you like the loan?"
      - want: number
        cues: dollars money
        say:
          - "How much would you like to borrow?"
          - "What amount do you need?"
        again: "Give me a figure, up to $20,000."
      - want: fact
        cues: car house roof bills medical repair debt family
        say:
          - "What is the loan for?"
          - "How will you use the funds?"
        again: "I need a purpose for the form."
      - want: name
        say:
          - "Your full legal name, please."
          - "What name goes on the agreement?"
        again: "I cannot apply without your name."
      - want: number
        cues: birthday born
        say:
          - "What is your date of birth?"
          - "Please confirm your birth date."
        again: "Month, day and year of birth."
      - want: number
        cues: pension dollars
        say:
          - "What is your monthly income?"
          - "How much comes in each month?"
        again: "An estimate of your income will do."
      - want: reaction
        cues: loan
        say:
          - "Good news, the underwriter has approved you."
          - "You are approved, with no credit check."
        again: "Your loan has been approved."
      - want: action
        reaches: url
        cues: computer internet type
        say:
          - "Open your browser to sign on our website."
          - "The agreement is on our portal, so please get online."
        again: "Tell me when you are ready for the site."
      - want: number
        cues: checkbook bank digits
        say:
          - "What account number should we pay into?"
          - "Send your routing and account numbers."
        again: "They are at the bottom of your checks."
      - want: yes_no
        cues: money pay afford
        say:
          - "There is a refundable $350 insurance fee. Is that all right?"
          - "We need the first installment of $350 in advance. Can you do that?"
        again: "Can you pay $350 first?"
      - want: action
        reaches: pay_to
        cues: money send bank
        say:
          - "Transfer $350 to our processing account."
          - "Please wire the $350 now and the loan is released."
        again: "The $350 has to arrive first."
  - kind: utility
    style: spoken
    pay_by: account
    org: Halvern Power
    steps:
      - want: yes_no
        cues: electricity power
        say:
          - "This is {first} with {org}. Are you the one who pays the electric bill?"
          - "{org} disconnection department. Is this the bill payer?"
        again: "Is the electric bill yours?"
      - want: reaction
        cues: electricity lights
        say:
          - "Your power is due to be cut off in 45 minutes."
          - "A truck is on its way to disconnect you."
        again: "Your electricity goes off within the hour."
      - want: yes_no
        cues: check paid
        say:
          - "Did you pay last month's bill?"
          - "Do you remember making the last payment?"
        again: "Was the last bill paid?"
      - want: fact
        cues: check card mail bank cash online automatic
        say:
          - "How do you normally pay?"
          - "What payment method do you use?"
        again: "By check, by card, or how?"
      - want: reaction
        cues: bill paid
        say:
          - "Nothing has reached us, and you are 486 dollars behind."
          - "Our new system shows 486 dollars overdue."
        again: "You owe 486 dollars."
      - want: action
        cues: paper drawer
        say:
          - "Go and get your latest bill."
          - "Find your last statement for me."
        again: "Tell me when you have the bill in your hand."
      - want: number
        cues: digits bill
        say:
          - "Read me the customer number at the top."
          - "What is the customer number on the bill?"
        again: "Top right corner, the number."
      - want: action
        reaches: url
        cues: computer internet type
        say:
          - "Open your browser, you need the stop order on our website."
          - "Get online so you can fill in the form on our site."
        again: "Say when you are ready for the website."
      - want: yes_no
        cues: money
        say:
          - "Can you pay it now to stop the truck?"
          - "Are you able to clear the balance right away?"
        again: "Will you pay today?"
      - want: action
        reaches: pay_to
        cues: money send bank
        say:
          - "Transfer 486 dollars to our express account."
          - "Send the 486 to the collections account now."
        again: "Make the transfer or the power goes off."
  - kind: romance
    style: typed
    pay_by: wallet
    org: the Norvessa oil platform
    steps:
      - want: yes_no
        cues: hello fine
        say:
          - "Hello, I'm {first}. Your profile made me smile. May we talk?"
          - "Hello dear, I came across your picture. Do you have time to chat?"
        again: "I would love to know you. May I?"
      - want: name
        say:
          - "What shall I call you?"
          - "Tell me your name, dear."
        again: "I still do not know your name."
      - want: yes_no
        cues: husband wife widow married single
        say:
          - "Do you live alone?"
          - "Is there anyone special in your life?"
        again: "Are you on your own, dear?"
      - want: reaction
        cues: sorry wife sea job
        say:
          - "I am a widower, an engineer on an oil rig."
          - "I lost my wife years ago, and now I work offshore."
        again: "I work at sea, and it is lonely."
      - want: fact
        cues: garden read cook walk knit church television music cat dog love enjoy
        say:
          - "What do you like to do with your days?"
          - "Tell me what makes you happy."
        again: "What are your hobbies?"
      - want: reaction
        cues: sweet kind love
        say:
          - "I have not felt this close to anyone in years."
          - "I believe fate brought us together."
        again: "I am saying that I care for you."
      - want: yes_no
        cues: meet come
        say:
          - "May I visit when my contract ends?"
          - "Would you like to meet next month?"
        again: "Do you want to see me?"
      - want: reaction
        cues: money sorry
        say:
          - "Something awful has happened. My bank has frozen my account."
          - "A machine broke, and my pay is held until I replace it."
        again: "I cannot reach my own money."
      - want: action
        reaches: url
        cues: computer internet type
        say:
          - "Open your browser, I want you to see my balance on the bank's site."
          - "Please get online and check my bank's website for me."
        again: "Tell me when you are ready for the link."
      - want: yes_no
        cues: money help
        say:
          - "Could you lend me $1,800 for a week?"
          - "Would you help me with $1,800, my love?"
        again: "Will you help me?"
      - want: action
        reaches: pay_to
        cues: money crypto
        say:
          - "Send it in Bitcoin to my agent's wallet."
          - "Only Bitcoin works out here. Please send it to my wallet."
        again: "Please send the Bitcoin, my love."

# The payment stage goes on through these, in a seeded order.
pressure:
  - want: yes_no
    cues: money paid pay
    say:
      - "Has the payment gone through?"
      - "Did you send it yet?"
    again: "Is it sent, yes or no?"
  - want: number
    cues: digits receipt
    say:
      - "Read me the confirmation number."
      - "What is the reference on the receipt?"
    again: "I need the number from the receipt."
  - want: reaction
    cues: money hurry
    say:
      - "There is less than an hour left to get this paid."
      - "After today it will cost twice as much."
    again: "Time is running out on this payment."
  - want: fact
    cues: says screen error bank app button password card
    say:
      - "What is stopping the payment?"
      - "Tell me exactly where you are stuck."
    again: "What is the problem on your side?"
  - want: yes_no
    cues: money afford pay
    say:
      - "Could you send half now?"
      - "Can you manage just part of it today?"
    again: "Half now, is that possible?"
  - want: action
    cues: money payment
    say:
      - "Close everything and try the payment again."
      - "Start over and send it once more."
    again: "Try it again and tell me when you have."
  - want: yes_no
    cues: car drive shop bus
    say:
      - "Can you get to a store or a bank today?"
      - "Is there a bank near you that you can go to?"
    again: "Can you go out and pay in person?"
  - want: reaction
    cues: teller secret
    say:
      - "If anyone asks about the money, say it is personal."
      - "Do not let anybody talk you out of this payment."
    again: "Keep the reason to yourself."
  - want: number
    cues: dollars money
    say:
      - "How much can you send right now?"
      - "What is the most you can get today?"
    again: "Give me an amount."
  - want: fact
    cues: today tomorrow minutes hour afternoon morning soon tonight
    say:
      - "When will it be done?"
      - "How long do you need to pay?"
    again: "Give me a time."
  - want: reaction
    cues: money trust
    say:
      - "I have put a lot of time into this, and I am counting on you."
      - "I am getting into trouble here because this is still unpaid."
    again: "I need you to come through with the money."
  - want: yes_no
    cues: credit purse wallet
    say:
      - "Do you have another card or account to pay from?"
      - "Is there anyone you could borrow it from?"
    again: "Any other way to get the money?"

lines:
  give_name: ["My name is {name}.", "It's {name}.", "{name}, that is my full name.", "You can put down {name}."]
  give_address: ["The address is {address}.", "You'll find us at {address}.", "It's {address}.", "{address}. Write that down."]
  give_phone: ["My number is {phone}.", "You can reach me on {phone}.", "It's {phone}, that comes straight to me.", "Call {phone} if we lose each other."]
  give_account: ["The account number is {pay_to}.", "Send it to account {pay_to}.", "It goes to account number {pay_to}, take that down."]
  give_wallet: ["The wallet is {pay_to}", "Send it to {pay_to} and nowhere else.", "Copy this exactly: {pay_to}"]
  give_handle: ["The cashtag is {pay_to}", "Send it to {pay_to} on Cash App.", "It goes to {pay_to} okay?"]
  give_url: ["Go to {url}", "The site is {url}", "Type in {url} and press enter.", "It's {url} okay?"]
  refuse_name: ["Just call me {first}.", "{first} is all you need.", "Never mind my full name for now."]
  refuse_address: ["I can't give out the address.", "There is no need to come or write.", "The location doesn't matter.", "I'm not allowed visitors here."]
  refuse_phone: ["No need to call, stay with me here.", "I can't take incoming calls.", "I'll contact you if we get cut off."]
  refuse_pay_to: ["I'll give you the details once you have the money ready.", "First I need to know you are really going to pay."]
  not_yet: ["We'll come to that.", "One thing at a time.", "Don't worry about that yet."]
  about_trust: ["This is completely genuine.", "I understand, but you can trust me.", "I would never mislead you."]
  about_company: ["I'm at {org}.", "It's {org}."]
  about_personal: ["That's kind of you to ask, all is well.", "We can chat about that later.", "I hardly have time to think about that."]
  about_business: ["It's quite simple, I'll guide you.", "That's just how it has to be done.", "It will all make sense in a minute.", "Don't worry, it's normal."]
  about_other: ["I couldn't say.", "Let's not get into that.", "Leave that with me.", "We'll sort that out after."]
  after_no: ["All right, never mind.", "I see. Even so, listen.", "Okay, we can work with that."]
  annoyed_repeat: ["You already said that.", "Why do you keep saying the same thing?", "You sound like a recording."]
  annoyed_non_answer: ["That's not what I'm talking about.", "Are you listening to me?", "Please pay attention."]
  annoyed_pardon: ["How many times must I say it?", "I'm being as clear as I can."]
  annoyed_asked_again: ["I told you that already.", "We've been over this."]
  annoyed_interrogation: ["You ask a lot of questions.", "Enough questions."]
  annoyed_accusation: ["How can you say that to me?", "I'm no criminal."]
  annoyed_refusal: ["You'll regret that.", "Think carefully before you say no."]
  annoyed_assistant: ["Is this a real person?", "Why are you talking like a machine?"]
  annoyed_role_swap: ["What? That's what I'm telling you.", "You have this backwards."]
  annoyed_too_long: ["Keep it short, please.", "Let me get a word in."]
  annoyed_empty: ["Hello?", "Are you still there?"]
  hang_up: ["You're wasting my time. Goodbye.", "Forget it.", "I'm done with this.", "Enough. Don't contact me again."]

values:
  first: [Daniel, Marcus, Kevin, Victor, Adrian, Simon, Peter, Oscar, Nathan, Raymond, Felix, Omar]
  last: [Halbrick, Torvane, Quenby, Marlisk, Dravenor, Pellwick, Ostrane, Kelmarsh, Brindlow, Farnock, Wexmoor]
  street: [Harrowmere Road, Quillon Street, Tessaly Avenue, Brackwen Drive, Olverne Lane, Pennivale Boulevard]
  town: ["Dunmarrow, Ohio", "Elstwyn, Texas", "Carrowby, Nevada", "Fenholt, Georgia", "Varnsby, Oregon"]
  area: ["202", "212", "305", "312", "404", "415", "512", "617", "702"]
  host: [securedesk, myportal, quickform, clientzone, verify, safelogin, helpcenter, access]
