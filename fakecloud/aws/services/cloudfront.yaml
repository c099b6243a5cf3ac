apiVersion: soaksim/aws/v1
service: cloudfront
protocol: rest-xml
global: true
errors: {invalid: InvalidArgument}
x-distribution: &distribution
  Distribution:
    Id: "{id}"
    ARN: "{arn}"
    Status: "{state}"
    DomainName: "{id}.cloudfront.net"
    LastModifiedTime: "{updated}"
    InProgressInvalidationBatches: 0
    DistributionConfig: "{resource}"
x-etag: &etag {ETag: "{etag}"}
x-has-etag: &has-etag {value: "{header.If-Match.length}", is: "1", error: InvalidIfMatchVersion}
x-etag-is-current: &etag-is-current {value: "{header.If-Match}", is: "{etag}", error: PreconditionFailed 412}
resources:
  - kind: cloudfront-distribution
    idPrefix: E
    idParam: Id
    arn: "arn:aws:cloudfront::{account}:distribution/{id}"
    # A CallerReference that is in use is refused, where a token would be answered with the first result.
    unique: CallerReference
    immutable: CallerReference
    states: {creating: InProgress, ready: Deployed, deleting: InProgress}
    # An assumption: AWS gives no figure, and reports speak of minutes.
    deploysIn: 2m
    driftField: Comment
    tags: {param: Tags.Items.Tag, key: Key, value: Value}
    paging: {param: Marker, sizeParam: MaxItems}
    errors: {missing: NoSuchDistribution 404, taken: DistributionAlreadyExists 409, quota: TooManyDistributions}
    actions:
      CreateDistribution: {does: create, route: POST /2020-05-31/distribution 201, reply: *distribution, headers: *etag}
      CreateDistributionWithTags: {does: create, route: "POST /2020-05-31/distribution?WithTags 201", param: DistributionConfig, reply: *distribution, headers: *etag}
      GetDistribution: {does: get, route: "GET /2020-05-31/distribution/{Id}", reply: *distribution, headers: *etag}
      GetDistributionConfig: {does: get, route: "GET /2020-05-31/distribution/{Id}/config", reply: {DistributionConfig: "{resource}"}, headers: *etag}
      UpdateDistribution:
        does: update
        route: PUT /2020-05-31/distribution/{Id}/config
        whole: true
        requires: [*has-etag, *etag-is-current]
        errors: {invalid: IllegalUpdate}
        reply: *distribution
        headers: *etag
      DeleteDistribution:
        does: delete
        route: DELETE /2020-05-31/distribution/{Id} 204
        requires:
          - *has-etag
          - *etag-is-current
          - {value: "{self.Enabled}", is: "false", error: DistributionNotDisabled 409}
          - {value: "{state}", is: Deployed, error: DistributionNotDisabled 409}
      ListDistributions:
        does: list
        route: GET /2020-05-31/distribution
        reply:
          DistributionList: {Items: {DistributionSummary: "{items}"}, Quantity: "{count}", MaxItems: "{size}", IsTruncated: "{more}", NextMarker: "{next}"}
        item:
          Id: "{id}"
          ARN: "{arn}"
          Status: "{state}"
          DomainName: "{id}.cloudfront.net"
          LastModifiedTime: "{updated}"
          Aliases: "{self.Aliases}"
          Comment: "{self.Comment}"
          Enabled: "{self.Enabled}"
          Origins: "{self.Origins}"
      TagResource: {does: tag, route: "POST /2020-05-31/tagging?Operation=Tag 204", idParam: Resource, param: Items.Tag, errors: &no-such-resource {missing: NoSuchResource 404}}
      UntagResource: {does: untag, route: "POST /2020-05-31/tagging?Operation=Untag 204", idParam: Resource, param: Items.Key, errors: *no-such-resource}
      ListTagsForResource: {does: get, route: GET /2020-05-31/tagging, idParam: Resource, reply: {Tags: {Items: {Tag: "{tags}"}}}, errors: *no-such-resource}
