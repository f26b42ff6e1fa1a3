age = -1
while not 0 <= age <= 120:
    age = int(input("Age: "))
print("Price:", 5 if age < 18 else 12)
