answer = input("Your age, please: ")
if not answer.isdecimal() or int(answer) > 120:
    answer = input("Try again: ")
print("Price:", 5 if int(answer) < 18 else 12)
