apiVersion: soaksim/v1
name: audit-settings
description: The provider retries at least once a minute, so a short wait for convergence hides nothing, and saves much time.
settle: 4m
