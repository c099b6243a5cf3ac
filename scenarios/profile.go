package scenarios

import (
	"maps"
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/text/literal"
)

// profiles holds, by name, the changes that make the default Cloud resemble a real one.
// docs/profiles.md gives the basis of each figure.
var profiles = map[string]func(*Cloud){
	"aws-ec2": func(c *Cloud) {
		c.ReadDelay = longTailTo(5 * time.Minute)
		c.ListDelay = new(longTailTo(5 * time.Minute))
		c.WriteDelay = longTailTo(5 * time.Minute)
		c.BackwardReads = 0.02
		c.TokenLifetime = 24 * time.Hour
		c.Throttle = Throttle{Reads: Bucket{Burst: 100, Rate: 20}, Writes: Bucket{Burst: 50, Rate: 5}}
	},
	"aws-iam": func(c *Cloud) {
		c.IDs = NamedIDs
		c.ReadDelay = longTailTo(2 * time.Minute)
		c.WriteDelay = longTailTo(2 * time.Minute)
		c.BackwardReads = 0.02
		c.Tokens = IgnoreTokens
		c.SpentTokens = IgnoreTokens
	},
	"gcp": func(c *Cloud) {
		c.IDs = NamedIDs
		c.ReadDelay = longTailTo(7 * time.Minute)
		c.CreateTime = Between(2*time.Second, time.Minute)
		c.DeleteTime = Between(2*time.Second, time.Minute)
		c.TokenLifetime = time.Hour
		c.SpentTokens = ReplayTokens
	},
	"azure": func(c *Cloud) {
		c.IDs = NamedIDs
		c.ReadDelay = longTailTo(30 * time.Second)
		c.ListDelay = new(longTailTo(5 * time.Minute))
		c.CreateTime = Between(5*time.Second, 2*time.Minute)
		c.DeleteTime = Between(5*time.Second, 2*time.Minute)
		c.Tokens = IgnoreTokens
		c.SpentTokens = IgnoreTokens
		c.Throttle = Throttle{Reads: Bucket{Burst: 250, Rate: 25}, Writes: Bucket{Burst: 200, Rate: 10}}
	},
}

// Profile returns a Cloud that resembles a real one: aws-ec2, aws-iam, gcp or azure.
func Profile(name string) (Cloud, error) {
	change, known := profiles[literal.Normalize(name)]
	if !known {
		return Cloud{}, unknownNameError("profile", name, profileNames())
	}
	cloud := New("").Cloud
	change(&cloud)
	return cloud, nil
}

func profileNames() []string { return slices.Sorted(maps.Keys(profiles)) }

// longTailTo returns a delay that is mostly near zero, but can be as long as longest.
func longTailTo(longest time.Duration) Range { return Range{Max: longest, Tail: true} }
