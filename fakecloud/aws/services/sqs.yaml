apiVersion: soaksim/aws/v1
service: sqs
protocol: json-1.0
errors:
  missing: QueueDoesNotExist 400 AWS.SimpleQueueService.NonExistentQueue
  taken: QueueNameExists 400 QueueAlreadyExists
  deleted: QueueDeletedRecently 400 AWS.SimpleQueueService.QueueDeletedRecently
  throttled: RequestThrottled 403 RequestThrottled
resources:
  - kind: sqs-queue
    id: "{body.QueueName}"
    idParam: QueueUrl
    arn: "arn:aws:sqs:{region}:{account}:{id}"
    url: "https://sqs.{region}.amazonaws.com/{account}/{id}"
    idempotent: true
    # The name of a deleted queue cannot be used again for a minute.
    softDelete: {retention: 60s}
    tags: {param: tags}
    paging: {param: NextToken, sizeParam: MaxResults, size: 1000}
    selectors: [{param: QueueNamePrefix, field: QueueName, match: prefix}]
    defaults: {Attributes.DelaySeconds: "0", Attributes.MessageRetentionPeriod: "345600", Attributes.ReceiveMessageWaitTimeSeconds: "0", Attributes.VisibilityTimeout: "30"}
    serverFields: {Attributes.QueueArn: "{arn}"}
    actions:
      CreateQueue: {does: create, reply: {QueueUrl: "{url}"}}
      GetQueueUrl: {does: get, idParam: QueueName, reply: {QueueUrl: "{url}"}}
      GetQueueAttributes: {does: get, ignoredParams: AttributeNames, reply: {Attributes: "{self.Attributes}"}}
      SetQueueAttributes: {does: update}
      DeleteQueue: {does: delete}
      ListQueues: {does: list, reply: {QueueUrls: "{items}", NextToken: "{next}"}, item: "{url}"}
      TagQueue: {does: tag, param: Tags}
      UntagQueue: {does: untag, param: TagKeys}
      ListQueueTags: {does: get, reply: {Tags: "{tags}"}}
