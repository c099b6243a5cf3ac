package scenarios

import (
	"maps"
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/text/literal"
)

// profiles change the default Cloud. docs/profiles.md gives the ground for each figure.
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
		c.Tokens, c.SpentTokens = IgnoreTokens, IgnoreTokens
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
		c.Tokens, c.SpentTokens = IgnoreTokens, IgnoreTokens
		c.Throttle = Throttle{Reads: Bucket{Burst: 250, Rate: 25}, Writes: Bucket{Burst: 200, Rate: 10}}
	},
}

// Profile returns a Cloud that resembles a real one: aws-ec2, aws-iam, gcp or azure.
func Profile(name string) (Cloud, error) {
	change, known := profiles[literal.Word(name)]
	if !known {
		return Cloud{}, unknown("profile", name, profileNames())
	}
	cloud := New("").Cloud
	change(&cloud)
	return cloud, nil
}

func profileNames() []string { return slices.Sorted(maps.Keys(profiles)) }

func longTailTo(most time.Duration) Range { return Range{Max: most, Tail: true} }
