package aws

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
)

// builtInHandlers are those that every description may name, so that a copy of a shipped one works as it is.
var builtInHandlers = map[string]Handler{
	"iam.createPolicyVersion":     createPolicyVersion,
	"iam.getPolicyVersion":        getPolicyVersion,
	"iam.listPolicyVersions":      listPolicyVersions,
	"iam.deletePolicyVersion":     deletePolicyVersion,
	"iam.setDefaultPolicyVersion": setDefaultPolicyVersion,
}

const maxPolicyVersions = 5

// A policy is the fields of an IAM policy that hold its versions. They are no resources of their own, since no object records them.
type policy struct {
	// Versions are newest first.
	Versions       []policyVersion
	VersionsMade   int
	DefaultVersion string
}

type policyVersion struct {
	ID                   string `json:"VersionId"`
	Document, CreateDate string
}

func policyIn(r fakecloud.Resource) policy {
	var p policy
	// A field that is missing leaves a policy with no versions, each of which is then not found.
	_ = json.Unmarshal([]byte(r.Fields["Versions"]), &p.Versions)
	_ = json.Unmarshal([]byte(r.Fields["VersionsMade"]), &p.VersionsMade)
	_ = json.Unmarshal([]byte(r.Fields["DefaultVersionId"]), &p.DefaultVersion)
	return p
}

// changePolicy applies a change to the versions of a policy. Its PolicyDocument stays that of the default version.
func changePolicy(cloud fakecloud.Tx, k fakecloud.Key, change func(*policy) error) error {
	_, err := cloud.Update(k, func(r *fakecloud.Resource) error {
		p := policyIn(*r)
		if err := change(&p); err != nil {
			return err
		}
		current, err := p.version(p.DefaultVersion)
		r.Fields["Versions"], r.Fields["VersionsMade"] = jsonvalue.Encode(p.Versions), jsonvalue.Encode(p.VersionsMade)
		r.Fields["DefaultVersionId"], r.Fields["PolicyDocument"] = jsonvalue.Encode(current.ID), jsonvalue.Encode(current.Document)
		return err
	})
	return err
}

func (p policy) version(id string) (policyVersion, error) {
	if i := slices.IndexFunc(p.Versions, func(v policyVersion) bool { return v.ID == id }); i >= 0 {
		return p.Versions[i], nil
	}
	return policyVersion{}, notFound(fakecloud.Key{Kind: "policy version", ID: id})
}

// summary shows a version without its document.
func (p policy) summary(v policyVersion) jsonvalue.Object {
	return jsonvalue.Object{"VersionId": v.ID, "IsDefaultVersion": v.ID == p.DefaultVersion, "CreateDate": v.CreateDate}
}

func createPolicyVersion(cloud fakecloud.Tx, r Request) (reply map[string]any, err error) {
	err = changePolicy(cloud, r.Key, func(p *policy) error {
		if len(p.Versions) >= maxPolicyVersions {
			return Refusal(http.StatusConflict, "LimitExceeded", "The policy has as many versions as it can have.")
		}
		p.VersionsMade++
		made := policyVersion{ID: "v" + strconv.Itoa(p.VersionsMade), Document: jsonvalue.Text(r.Params["PolicyDocument"]), CreateDate: time.Now().UTC().Format(time.RFC3339)}
		p.Versions = slices.Insert(p.Versions, 0, made)
		if r.Params["SetAsDefault"] == "true" {
			p.DefaultVersion = made.ID
		}
		reply = jsonvalue.Object{"PolicyVersion": p.summary(made)}
		return nil
	})
	return reply, err
}

func getPolicyVersion(cloud fakecloud.Tx, r Request) (map[string]any, error) {
	seen, err := cloud.Get(r.Key)
	if err != nil {
		return nil, err
	}
	p := policyIn(seen)
	v, err := p.version(jsonvalue.Text(r.Params["VersionId"]))
	shown := p.summary(v)
	shown["Document"] = escape(v.Document)
	return jsonvalue.Object{"PolicyVersion": shown}, err
}

func listPolicyVersions(cloud fakecloud.Tx, r Request) (map[string]any, error) {
	seen, err := cloud.Get(r.Key)
	p := policyIn(seen)
	var items []any
	for _, v := range p.Versions {
		items = append(items, p.summary(v))
	}
	return jsonvalue.Object{"Versions": jsonvalue.Object{"member": items}, "IsTruncated": false}, err
}

func deletePolicyVersion(cloud fakecloud.Tx, r Request) (map[string]any, error) {
	return nil, changePolicy(cloud, r.Key, func(p *policy) error {
		unwanted, err := p.version(jsonvalue.Text(r.Params["VersionId"]))
		if err == nil && unwanted.ID == p.DefaultVersion {
			return Refusal(http.StatusConflict, "DeleteConflict", "The default version of a policy cannot be deleted.")
		}
		p.Versions = slices.DeleteFunc(p.Versions, func(v policyVersion) bool { return v == unwanted })
		return err
	})
}

func setDefaultPolicyVersion(cloud fakecloud.Tx, r Request) (map[string]any, error) {
	return nil, changePolicy(cloud, r.Key, func(p *policy) error {
		p.DefaultVersion = jsonvalue.Text(r.Params["VersionId"])
		return nil
	})
}
