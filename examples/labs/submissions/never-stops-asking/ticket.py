age = input("Age: ")
while age not in range(121):
    age = input("Age: ")
print("Price:", 5 if age < 18 else 12)
