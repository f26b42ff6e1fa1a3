def ask_age():
    while True:
        answer = input("How old are you? ").strip()
        if answer.isdecimal() and int(answer) <= 120:
            return int(answer)


print("Price:", 5 if ask_age() < 18 else 12)
