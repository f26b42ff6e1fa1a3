print("1..4")
for number in range(1, 5):
    print("ok", number)
