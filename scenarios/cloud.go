package scenarios

import "time"

// Cloud configures the fake cloud.
type Cloud struct {
	IDs     IDs   `yaml:"ids"`
	Latency Range `yaml:"latency"`

	// ReadDelay is drawn for each write: the time until gets see it.
	ReadDelay Range `yaml:"readDelay"`
	// ListDelay is the same for lists and tag searches. Nil means that they see
	// a write when gets do.
	ListDelay *Range `yaml:"listDelay"`
	// WriteDelay is the time for which a new ID is unknown to updates, deletes
	// and creates that name it.
	WriteDelay Range `yaml:"writeDelay"`
	// BackwardReads is the probability that a read misses a write that became
	// visible less than BackwardWindow ago.
	BackwardReads  float64       `yaml:"backwardReads"`
	BackwardWindow time.Duration `yaml:"backwardWindow"`
	// FalseNotFound is the probability that a get misses a resource of any age.
	FalseNotFound float64 `yaml:"falseNotFound"`

	// CreateTime and DeleteTime are how long an accepted create or delete goes on.
	CreateTime Range `yaml:"createTime"`
	DeleteTime Range `yaml:"deleteTime"`
	// CreateFailure is the probability that an accepted create fails when its
	// time is up, which removes the resource or, where its kind says so, leaves it broken.
	CreateFailure float64 `yaml:"createFailure"`
	// DeleteFailure is the same for a delete, which leaves the resource in place.
	DeleteFailure float64 `yaml:"deleteFailure"`

	// UniqueNames refuses a second resource of one kind and name, even under random IDs.
	UniqueNames bool `yaml:"uniqueNames"`
	// Tags is false for a cloud that drops tags.
	Tags bool `yaml:"tags"`
	// Quota is the most resources of each kind. Zero means no limit.
	Quota int `yaml:"quota"`

	// Tokens says what a create with a known idempotency token gets.
	Tokens Tokens `yaml:"tokens"`
	// TokenLifetime is how long the cloud remembers a token. It may be Never.
	TokenLifetime time.Duration `yaml:"tokenLifetime"`
	// SpentTokens says what such a create gets once the token's resource is gone.
	SpentTokens Tokens `yaml:"spentTokens"`

	Throttle Throttle `yaml:"throttle"`

	// PageSize is the most items in a page, whatever the caller asks for. Zero leaves that to the API.
	PageSize int `yaml:"pageSize"`
	// UpdateTime is how long the operation of an accepted update goes on, and UpdateFailure the
	// probability that it fails and changes nothing. They apply where the API returns operations to poll.
	UpdateTime    Range   `yaml:"updateTime"`
	UpdateFailure float64 `yaml:"updateFailure"`
	// OperationDelay is drawn for each operation: the time until polls see its beginning, and its end.
	OperationDelay Range `yaml:"operationDelay"`
	// OperationLifetime is for how long polls find an operation that has ended. Zero leaves that to the API.
	OperationLifetime time.Duration `yaml:"operationLifetime"`
}

// IDs says who chooses a resource's ID.
type IDs string

// The ways to choose an ID.
const (
	// RandomIDs lets the cloud choose, so the caller learns the ID only from the reply.
	RandomIDs IDs = "random"
	// NamedIDs uses the name that the caller gives as the ID.
	NamedIDs IDs = "named"
)

// Tokens says how the cloud answers a token that it has seen.
type Tokens string

// The answers to a known token.
const (
	// ReplayTokens returns the first result again.
	ReplayTokens Tokens = "replay"
	// RejectTokens refuses the call.
	RejectTokens Tokens = "reject"
	// IgnoreTokens creates another resource.
	IgnoreTokens Tokens = "ignore"
)

// Throttle holds the cloud's token buckets.
type Throttle struct {
	Reads  Bucket `yaml:"reads"`
	Writes Bucket `yaml:"writes"`
}

// A Bucket admits Burst calls at once and Rate a second. The zero value admits all.
type Bucket struct {
	Burst int     `yaml:"burst"`
	Rate  float64 `yaml:"rate"`
}
