apiVersion: soaksim/aws/v1
service: sts
protocol: query
actions:
  GetCallerIdentity:
    reply: {Account: "{account}", Arn: "arn:aws:iam::{account}:user/soaksim", UserId: AIDASOAKSIM}
