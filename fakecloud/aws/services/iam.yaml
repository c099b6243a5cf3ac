apiVersion: soaksim/aws/v1
service: iam
protocol: query
global: true
errors:
  missing: NoSuchEntity 404
  taken: EntityAlreadyExists 409
  inUse: DeleteConflict 409
  quota: LimitExceeded 409
  invalid: InvalidInput
  unavailable: ServiceFailure 500
paging: {param: Marker, sizeParam: MaxItems}
tags: {param: Tags.member, key: Key, value: Value}
x-tags: &tags {does: get, ignoredParams: MaxItems, reply: {Tags: {member: "{tags}"}, IsTruncated: false}}
resources:
  - kind: iam-role
    id: "{body.RoleName}"
    arn: "arn:aws:iam::{account}:role{self.Path}{id}"
    defaults: {Path: /, MaxSessionDuration: "3600"}
    driftField: Description
    selectors: [{param: PathPrefix, field: Path, match: prefix}]
    serverFields:
      Arn: "{arn}"
      RoleId: AROA{uid}
      CreateDate: "{created}"
      AssumeRolePolicyDocument: "{self.AssumeRolePolicyDocument.escaped}"
      PermissionsBoundary: {PermissionsBoundaryArn: "{self.PermissionsBoundary}"}
      Tags.member: "{tags}"
    actions:
      CreateRole: {does: create, reply: {Role: "{resource}"}}
      GetRole: {does: get, reply: {Role: "{resource}"}}
      UpdateRole: {does: update}
      UpdateAssumeRolePolicy: {does: update, sets: {AssumeRolePolicyDocument: "{body.PolicyDocument}"}}
      PutRolePermissionsBoundary: {does: update}
      DeleteRolePermissionsBoundary: {does: update, sets: {PermissionsBoundary: null}}
      DeleteRole: {does: delete}
      ListRoles:
        does: list
        reply: {Roles: {member: "{items}"}, IsTruncated: "{more}", Marker: "{next}"}
        item:
          RoleName: "{id}"
          Arn: "{arn}"
          RoleId: "{self.RoleId}"
          Path: "{self.Path}"
          CreateDate: "{created}"
          Description: "{self.Description}"
          AssumeRolePolicyDocument: "{self.AssumeRolePolicyDocument}"
      TagRole: {does: tag}
      UntagRole: {does: untag, param: TagKeys.member}
      ListRoleTags: *tags
  - kind: iam-policy
    id: "arn:aws:iam::{account}:policy{body.Path}{body.PolicyName}"
    idParam: PolicyArn
    unique: PolicyName
    builtIn: "arn:aws:iam::aws:policy/"
    defaults:
      Path: /
      DefaultVersionId: v1
      VersionsMade: 1
      Versions: [{VersionId: v1, Document: "{self.PolicyDocument}", CreateDate: "{now}"}]
    actions:
      CreatePolicy:
        does: create
        reply: &policy
          Policy:
            Arn: "{id}"
            PolicyName: "{self.PolicyName}"
            PolicyId: ANPA{uid}
            Path: "{self.Path}"
            Description: "{self.Description}"
            DefaultVersionId: "{self.DefaultVersionId}"
            IsAttachable: true
            CreateDate: "{created}"
            UpdateDate: "{updated}"
            Tags: {member: "{tags}"}
      GetPolicy: {does: get, reply: *policy}
      DeletePolicy: {does: delete, requires: [{value: "{self.Versions.length}", is: "1", error: DeleteConflict 409}]}
      CreatePolicyVersion: {does: update, handler: iam.createPolicyVersion}
      GetPolicyVersion: {does: get, handler: iam.getPolicyVersion}
      ListPolicyVersions: {does: get, handler: iam.listPolicyVersions}
      DeletePolicyVersion: {does: update, handler: iam.deletePolicyVersion}
      SetDefaultPolicyVersion: {does: update, handler: iam.setDefaultPolicyVersion}
      TagPolicy: {does: tag}
      UntagPolicy: {does: untag, param: TagKeys.member}
      ListPolicyTags: *tags
  - kind: iam-attachment
    id: "{body.RoleName}/{body.PolicyArn}"
    idempotent: true
    references: {RoleName: iam-role, PolicyArn: iam-policy}
    selectors: [{param: RoleName}]
    actions:
      AttachRolePolicy: {does: create}
      DetachRolePolicy: {does: delete}
      ListAttachedRolePolicies:
        does: list
        reply: {AttachedPolicies: {member: "{items}"}, IsTruncated: "{more}", Marker: "{next}"}
        item: {PolicyArn: "{self.PolicyArn}", PolicyName: "{self.PolicyArn.tail}"}
