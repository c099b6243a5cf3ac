package sdks_test

import (
	"net/url"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
	iamv1 "github.com/aws/aws-sdk-go/service/iam"
	. "github.com/onsi/gomega"
)

const document = `{"Statement": "a + b"}`

func TestIAMRoles(t *testing.T) {
	onAWS(t, func(f *fake) {
		c, name := iam.NewFromConfig(f.v2()), new("worker")
		input := &iam.CreateRoleInput{RoleName: name, Path: new("/team/"), AssumeRolePolicyDocument: new(document), Tags: []iamtypes.Tag{{Key: new("team"), Value: new("red")}}}
		f.Expect(*must(c.CreateRole(background, input)).Role.Arn).To(Equal("arn:aws:iam::123456789012:role/team/worker"))
		f.Expect(c.CreateRole(background, input)).Error().To(beA[*iamtypes.EntityAlreadyExistsException]())
		role := func() *iamtypes.Role { return must(c.GetRole(background, &iam.GetRoleInput{RoleName: name})).Role }
		f.Expect(role()).To(And(HaveField("Tags", input.Tags), HaveField("PermissionsBoundary", BeNil())))
		f.Expect(*role().AssumeRolePolicyDocument).To(HavePrefix("%7B"))
		f.Expect(url.PathUnescape(*role().AssumeRolePolicyDocument)).To(Equal(document))
		must(c.PutRolePermissionsBoundary(background, &iam.PutRolePermissionsBoundaryInput{RoleName: name, PermissionsBoundary: new("arn:aws:iam::aws:policy/Limit")}))
		f.Expect(*role().PermissionsBoundary.PermissionsBoundaryArn).To(HaveSuffix("Limit"))
		must(c.DeleteRolePermissionsBoundary(background, &iam.DeleteRolePermissionsBoundaryInput{RoleName: name}))
		f.Expect(role().PermissionsBoundary).To(BeNil())
		f.Expect(must(c.ListRoles(background, &iam.ListRolesInput{PathPrefix: new("/team")})).Roles).To(HaveLen(1))
		f.Expect(must(c.ListRoles(background, &iam.ListRolesInput{PathPrefix: new("/other")})).Roles).To(BeEmpty())

		own := must(c.CreatePolicy(background, &iam.CreatePolicyInput{PolicyName: new("reading"), PolicyDocument: new(document)})).Policy.Arn
		policies := []*string{own, new("arn:aws:iam::aws:policy/ReadOnlyAccess")}
		for _, arn := range append(policies, own) {
			must(c.AttachRolePolicy(background, &iam.AttachRolePolicyInput{RoleName: name, PolicyArn: arn}))
		}
		f.Expect(c.AttachRolePolicy(background, &iam.AttachRolePolicyInput{RoleName: name, PolicyArn: new(*own + "-other")})).Error().To(beA[*iamtypes.NoSuchEntityException]())
		attached := &iam.ListAttachedRolePoliciesInput{RoleName: name}
		f.Expect(must(c.ListAttachedRolePolicies(background, attached)).AttachedPolicies).
			To(ConsistOf(HaveField("PolicyName", new("reading")), HaveField("PolicyName", new("ReadOnlyAccess"))))
		f.Expect(c.DeleteRole(background, &iam.DeleteRoleInput{RoleName: name})).Error().To(beA[*iamtypes.DeleteConflictException]())
		f.Expect(c.DeletePolicy(background, &iam.DeletePolicyInput{PolicyArn: own})).Error().To(beA[*iamtypes.DeleteConflictException]())
		for _, arn := range policies {
			must(c.DetachRolePolicy(background, &iam.DetachRolePolicyInput{RoleName: name, PolicyArn: arn}))
		}
		must(c.DeleteRole(background, &iam.DeleteRoleInput{RoleName: name}))
		f.Expect(c.ListAttachedRolePolicies(background, attached)).Error().To(beA[*iamtypes.NoSuchEntityException]())
	})
}

func TestIAMPolicyVersions(t *testing.T) {
	onAWS(t, func(f *fake) {
		c, input := iam.NewFromConfig(f.v2()), &iam.CreatePolicyInput{PolicyName: new("reading"), PolicyDocument: new("first")}
		arn := must(c.CreatePolicy(background, input)).Policy.Arn
		input.Path = new("/other/")
		f.Expect(c.CreatePolicy(background, input)).Error().To(beA[*iamtypes.EntityAlreadyExistsException](), "the name is unique under all paths")
		next := &iam.CreatePolicyVersionInput{PolicyArn: arn, PolicyDocument: new("a b"), SetAsDefault: true}
		for range 4 {
			must(c.CreatePolicyVersion(background, next))
		}
		f.Expect(c.CreatePolicyVersion(background, next)).Error().To(beA[*iamtypes.LimitExceededException]())
		f.Expect(*must(c.GetPolicy(background, &iam.GetPolicyInput{PolicyArn: arn})).Policy.DefaultVersionId).To(Equal("v5"))
		f.Expect(*must(c.GetPolicyVersion(background, &iam.GetPolicyVersionInput{PolicyArn: arn, VersionId: new("v5")})).PolicyVersion.Document).To(Equal("a%20b"))
		f.Expect(c.SetDefaultPolicyVersion(background, &iam.SetDefaultPolicyVersionInput{PolicyArn: arn, VersionId: new("v9")})).Error().To(beA[*iamtypes.NoSuchEntityException]())
		must(c.SetDefaultPolicyVersion(background, &iam.SetDefaultPolicyVersionInput{PolicyArn: arn, VersionId: new("v1")}))
		f.Expect(f.Resources()[0].Fields).To(HaveKeyWithValue("PolicyDocument", `"first"`))
		f.Expect(c.DeletePolicy(background, &iam.DeletePolicyInput{PolicyArn: arn})).Error().To(beA[*iamtypes.DeleteConflictException]())
		for _, v := range must(c.ListPolicyVersions(background, &iam.ListPolicyVersionsInput{PolicyArn: arn})).Versions {
			_, err := c.DeletePolicyVersion(background, &iam.DeletePolicyVersionInput{PolicyArn: arn, VersionId: v.VersionId})
			f.Expect(err != nil).To(Equal(v.IsDefaultVersion), "%v", err)
		}
		must(c.DeletePolicy(background, &iam.DeletePolicyInput{PolicyArn: arn}))
		f.Expect(f.Resources()).To(BeEmpty())
	})
}

func TestIAMv1(t *testing.T) {
	onAWS(t, func(f *fake) {
		c, name := iamv1.New(f.v1()), new("worker")
		input := &iamv1.CreateRoleInput{RoleName: name, AssumeRolePolicyDocument: new(document), Tags: []*iamv1.Tag{}}
		must(c.CreateRole(input))
		f.Expect(onlyError(c.CreateRole(input))).To(haveCode(iamv1.ErrCodeEntityAlreadyExistsException))
		must(c.UpdateRole(&iamv1.UpdateRoleInput{RoleName: name, MaxSessionDuration: new(int64(7200))}))
		must(c.TagRole(&iamv1.TagRoleInput{RoleName: name, Tags: []*iamv1.Tag{{Key: new("team"), Value: new("red")}}}))
		f.Expect(must(c.GetRole(&iamv1.GetRoleInput{RoleName: name})).Role).To(And(HaveField("MaxSessionDuration", new(int64(7200))), HaveField("Tags", HaveLen(1))))
		policy := new("arn:aws:iam::aws:policy/ReadOnlyAccess")
		must(c.AttachRolePolicy(&iamv1.AttachRolePolicyInput{RoleName: name, PolicyArn: policy}))
		f.Expect(onlyError(c.DeleteRole(&iamv1.DeleteRoleInput{RoleName: name}))).To(haveCode(iamv1.ErrCodeDeleteConflictException))
		must(c.DetachRolePolicy(&iamv1.DetachRolePolicyInput{RoleName: name, PolicyArn: policy}))
		must(c.DeleteRole(&iamv1.DeleteRoleInput{RoleName: name}))
		f.Expect(onlyError(c.GetRole(&iamv1.GetRoleInput{RoleName: name}))).To(haveCode(iamv1.ErrCodeNoSuchEntityException))
	})
}
