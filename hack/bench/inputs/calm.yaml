apiVersion: soaksim/v1
name: calm
description: One object, and nothing goes wrong.
iterations: 300
