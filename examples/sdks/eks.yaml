apiVersion: soaksim/aws/v1
service: eks
protocol: rest-json
errors:
  missing: ResourceNotFoundException 404
  taken: ResourceInUseException 409
  inUse: ResourceInUseException 409
  quota: ResourceLimitExceededException
  tokenMismatch: InvalidParameterException
tags: {param: tags}
resources:
  - kind: eks-cluster
    id: "{body.name}"
    arn: "arn:aws:eks:{region}:{account}:cluster/{id}"
    token: clientRequestToken
    stateField: status
    states: &states {creating: CREATING, ready: ACTIVE, deleting: DELETING}
    serverFields: {arn: "{arn}", createdAt: "{created}", tags: "{tags}"}
    paging: {param: nextToken, sizeParam: maxResults}
    actions:
      CreateCluster: {does: create, route: POST /clusters, reply: {cluster: "{resource}"}}
      DescribeCluster: {does: get, route: "GET /clusters/{name}", reply: {cluster: "{resource}"}}
      ListClusters: {does: list, route: GET /clusters, reply: {clusters: "{items}", nextToken: "{next}"}, item: "{id}"}
      DeleteCluster: {does: delete, route: "DELETE /clusters/{name}", reply: {cluster: "{resource}"}}
      TagResource: {does: tag, route: "POST /tags/{resourceArn}", idParam: resourceArn}
      UntagResource: {does: untag, route: "DELETE /tags/{resourceArn}", idParam: resourceArn, param: tagKeys}
  - kind: eks-nodegroup
    id: "{body.clusterName}/{body.nodegroupName}"
    arn: "arn:aws:eks:{region}:{account}:nodegroup/{id}/{uid}"
    token: clientRequestToken
    references: {clusterName: eks-cluster}
    stateField: status
    states: *states
    serverFields: {nodegroupArn: "{arn}", tags: "{tags}"}
    actions:
      CreateNodegroup: {does: create, route: "POST /clusters/{clusterName}/node-groups", reply: {nodegroup: "{resource}"}}
      DeleteNodegroup: {does: delete, route: "DELETE /clusters/{clusterName}/node-groups/{nodegroupName}", reply: {nodegroup: "{resource}"}}
