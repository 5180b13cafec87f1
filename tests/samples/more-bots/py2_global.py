# Python 2 let a name be declared global after it was assigned.
if input == "":
    count = 0
global count


def advance():
    count = count + 1
    global count


advance()
output = "RPS"[count % 3]
