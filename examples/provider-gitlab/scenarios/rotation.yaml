apiVersion: soaksim/v1
name: rotation
description: A new expiry date has an access token rotated.
targets: [provider-gitlab]
strict: true
iterations: 20
duration: 6m
x-new-date: &new-date {kind: rewrite, at: 3m, object: AccessToken/bot, field: spec.forProvider.expiresAt, value: "2041-01-01T00:00:00Z"}
cases:
  - name: no-error
    faults: [*new-date]
  - name: error
    faults:
      - *new-date
      - {kind: error, action: "POST /projects/{id}/access_tokens/{token}/rotate", definite: true, times: 1}
    expect: {leak: all, duplicate: all}
  - name: lost-reply
    faults:
      - *new-date
      - {kind: lose-reply, action: "POST /projects/{id}/access_tokens/{token}/rotate", times: 1}
    expect: {leak: all, duplicate: all, pending-violation: all}
