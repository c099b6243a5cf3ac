apiVersion: soaksim/v1
name: lost-create-reply
description: The SDK repeats a create whose reply was lost.
targets: [provider-gitlab]
strict: true
iterations: 20
duration: 3m
cases:
  - name: hook
    faults: [{kind: lose-reply, action: "POST /projects/{id}/hooks", times: 1}]
    expect: {leak: all, duplicate: all, pending-violation: all}
  - name: project
    faults: [{kind: lose-reply, action: POST /projects, times: 1}]
    expect: {leak: all, stuck: all}
