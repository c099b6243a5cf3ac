apiVersion: soaksim/aws/v1
service: dynamodb
protocol: json-1.0
errors: {missing: ResourceNotFoundException, taken: ResourceInUseException, quota: LimitExceededException, unavailable: InternalServerError 500}
resources:
  - kind: dynamodb-table
    id: "{body.TableName}"
    idParam: TableName
    arn: "arn:aws:dynamodb:{region}:{account}:table/{id}"
    stateField: TableStatus
    states: {creating: CREATING, ready: ACTIVE, deleting: DELETING}
    tags: {param: Tags, key: Key, value: Value}
    paging: {param: ExclusiveStartTableName, sizeParam: Limit}
    defaults: {BillingMode: PROVISIONED, DeletionProtectionEnabled: false}
    serverFields: {TableArn: "{arn}", TableId: "{uid}", CreationDateTime: "{created}", BillingModeSummary.BillingMode: "{self.BillingMode}", ItemCount: 0}
    actions:
      CreateTable: {does: create, reply: {TableDescription: "{resource}"}}
      DescribeTable: {does: get, reply: {Table: "{resource}"}}
      UpdateTable:
        does: update
        requires: [{value: "{state}", is: ACTIVE, error: ResourceInUseException}]
        sets:
          BillingMode: "{body.BillingMode}"
          DeletionProtectionEnabled: "{body.DeletionProtectionEnabled}"
          ProvisionedThroughput: "{body.ProvisionedThroughput}"
        reply: {TableDescription: "{resource}"}
      DeleteTable:
        does: delete
        requires:
          - {value: "{state}", isNot: CREATING, error: ResourceInUseException}
          - {value: "{self.DeletionProtectionEnabled}", is: "false", error: ValidationException}
        reply: {TableDescription: "{resource}"}
      ListTables: {does: list, reply: {TableNames: "{items}", LastEvaluatedTableName: "{next}"}, item: "{id}"}
      TagResource: {does: tag, idParam: ResourceArn}
      UntagResource: {does: untag, idParam: ResourceArn, param: TagKeys}
      ListTagsOfResource: {does: get, idParam: ResourceArn, reply: {Tags: "{tags}"}}
