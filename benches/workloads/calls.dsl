/ Calls: the Fibonacci number `size`, found the slow way /
fibonacci(k) gets if[k < 2, k, fibonacci(k - 1) + fibonacci(k - 2)]
print(fibonacci(size))
