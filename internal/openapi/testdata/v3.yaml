openapi: 3.0.3
info: {title: A made-up cloud, version: "1"}
servers: [{url: "https://api.cloud.test/v1"}]
paths:
  /servers:
    get:
      parameters:
        - {name: page, in: query, schema: {type: integer}}
        - {name: per_page, in: query, schema: {type: integer, default: 25, maximum: 50}}
        - {name: name, in: query, schema: {type: string}}
        - {name: near, in: query, schema: {type: string}}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  servers: {type: array, items: {$ref: "#/components/schemas/Server"}}
                  meta: {properties: {page: {type: integer}, next_page: {type: integer, nullable: true}}}
    post:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewServer"}}}}
      responses: {"201": {$ref: "#/components/responses/Server"}}
  /servers/{server_id}:
    get:
      responses: {"200": {$ref: "#/components/responses/Server"}}
    patch:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewServer"}}}}
      responses: {"200": {$ref: "#/components/responses/Server"}}
    delete:
      responses: {"204": {}}
  /servers/{server_id}/disks:
    post:
      requestBody: {content: {application/json: {schema: {properties: {size: {type: integer}}}}}}
      responses: {"200": {$ref: "#/components/responses/Disk"}}
  /servers/{server_id}/disks/{disk}:
    get:
      responses: {"200": {$ref: "#/components/responses/Disk"}}
    delete:
      responses: {"204": {}}
  /buckets/{name}:
    put:
      responses: {"201": {$ref: "#/components/responses/Bucket"}}
    get:
      responses: {"200": {$ref: "#/components/responses/Bucket"}}
    delete:
      responses: {"204": {}}
  /images/{id}:
    get:
      responses: {"200": {}}
components:
  responses:
    Server: {content: {application/json: {schema: {properties: {server: {$ref: "#/components/schemas/Server"}}}}}}
    Disk: {content: {application/json: {schema: {properties: {uuid: {type: string, format: uuid}, size: {type: integer}}}}}}
    Bucket: {content: {application/json: {schema: {properties: {name: {type: string}, public: {type: boolean}}}}}}
  schemas:
    NewServer:
      properties:
        name: {type: string, description: It must be unique.}
    Server:
      allOf:
        - $ref: "#/components/schemas/NewServer"
        - properties:
            id: {type: integer}
            created: {type: string, format: date-time}
            status: {type: string, enum: [provisioning, running, deleting]}
            clone_of: {$ref: "#/components/schemas/Server"}
