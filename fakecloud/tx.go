package fakecloud

// A Tx is the cloud as seen from inside one call, such as a request that a handler of package rest
// answers. All that is done through it takes effect at one instant, and meets one fault or none. Its
// methods are those of Operations, so Get and List lag, where Find and All do not.
//
// Nothing is rolled back, so make every check before the first write. A call that fails after it has
// written leaves the run undecided. Only soaksim implements Tx, and it is valid only during the call.
type Tx interface {
	Truth
	Create(r CreateRequest) (Resource, error)
	Get(k Key) (Resource, error)
	List(q Query) ([]Resource, error)
	// Update also stores the copy's Name, unless that is the resource's ID.
	Update(k Key, change func(*Resource) error) (Resource, error)
	Delete(k Key, under ...Key) error
	// Purge removes a soft-deleted resource for good, and Recover brings one back.
	Purge(k Key) error
	Recover(k Key) (Resource, error)
}
