apiVersion: soaksim/aws/v1
service: kms
protocol: json-1.1
errors: {missing: NotFoundException, taken: AlreadyExistsException, deleted: KMSInvalidStateException, quota: LimitExceededException, unavailable: KMSInternalException 500}
paging: {param: Marker, sizeParam: Limit}
x-metadata: &metadata
  KeyMetadata:
    KeyId: "{id}"
    Arn: "{arn}"
    AWSAccountId: "{account}"
    CreationDate: "{created}"
    DeletionDate: "{self.DeletionDate}"
    KeyState: "{state}"
    KeyManager: CUSTOMER
    Enabled: "{self.Enabled}"
    Description: "{self.Description}"
    KeySpec: "{self.KeySpec}"
    KeyUsage: "{self.KeyUsage}"
    MultiRegion: "{self.MultiRegion}"
    Origin: "{self.Origin}"
x-is-enabled: &is-enabled [{value: "{state}", isNot: Disabled, error: DisabledException}]
resources:
  # CreateKey takes no token, and a key has no name.
  - kind: kms-key
    ids: uuid
    idParam: KeyId
    arn: "arn:aws:kms:{region}:{account}:key/{id}"
    tags: {param: Tags, key: TagKey, value: TagValue}
    stateField: KeyState
    states: {ready: Enabled, deleted: PendingDeletion}
    # A key that is scheduled for deletion still shows. It waits 30 days, whatever the request has asked for.
    softDelete: {retention: 30d, visible: true, fields: {Enabled: false, KeyRotationEnabled: false, DeletionDate: "{expires}"}}
    driftField: Description
    defaults:
      Description: ""
      Enabled: true
      KeyRotationEnabled: false
      KeySpec: SYMMETRIC_DEFAULT
      KeyUsage: ENCRYPT_DECRYPT
      MultiRegion: false
      Origin: AWS_KMS
      Policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"AWS":"arn:aws:iam::{account}:root"},"Action":"kms:*","Resource":"*"}]}'
    actions:
      CreateKey: {does: create, ignoredParams: BypassPolicyLockoutSafetyCheck, reply: *metadata}
      DescribeKey: {does: get, via: kms-alias, ignoredParams: GrantTokens, reply: *metadata}
      ListKeys: {does: list, reply: {Keys: "{items}", Truncated: "{more}", NextMarker: "{next}"}, item: {KeyId: "{id}", KeyArn: "{arn}"}}
      UpdateKeyDescription: {does: update}
      EnableKey: {does: update, sets: {Enabled: true, KeyState: Enabled}}
      DisableKey: {does: update, sets: {Enabled: false, KeyState: Disabled}}
      GetKeyPolicy: {does: get, ignoredParams: PolicyName, reply: {Policy: "{self.Policy}", PolicyName: default}}
      PutKeyPolicy: {does: update, ignoredParams: [PolicyName, BypassPolicyLockoutSafetyCheck]}
      GetKeyRotationStatus: {does: get, reply: {KeyId: "{arn}", KeyRotationEnabled: "{self.KeyRotationEnabled}"}}
      EnableKeyRotation: {does: update, requires: *is-enabled, sets: {KeyRotationEnabled: true}}
      DisableKeyRotation: {does: update, requires: *is-enabled, sets: {KeyRotationEnabled: false}}
      TagResource: {does: tag}
      UntagResource: {does: untag, param: TagKeys}
      ListResourceTags: {does: get, ignoredParams: Limit, reply: {Tags: "{tags}", Truncated: false}}
      ScheduleKeyDeletion:
        does: delete
        reply: {KeyId: "{arn}", KeyState: "{state}", DeletionDate: "{expires}", PendingWindowInDays: "{body.PendingWindowInDays}"}
      CancelKeyDeletion:
        does: recover
        requires: [{value: "{state}", is: PendingDeletion, error: KMSInvalidStateException}]
        sets: {Enabled: false, KeyState: Disabled}
        reply: {KeyId: "{arn}"}
  # An alias does not keep its key from being scheduled for deletion, and outlasts that.
  - kind: kms-alias
    id: "{body.AliasName}"
    arn: "arn:aws:kms:{region}:{account}:{id}"
    builtIn: alias/aws/
    uses: {TargetKeyId: kms-key}
    selectors: [{param: KeyId, field: TargetKeyId}]
    paging: {param: Marker, sizeParam: Limit, size: 50}
    actions:
      CreateAlias: {does: create}
      UpdateAlias: {does: update}
      DeleteAlias: {does: delete}
      ListAliases:
        does: list
        reply: {Aliases: "{items}", Truncated: "{more}", NextMarker: "{next}"}
        item: {AliasName: "{id}", AliasArn: "{arn}", TargetKeyId: "{kms-key}", CreationDate: "{created}", LastUpdatedDate: "{updated}"}
