package sdks_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	dynamotypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	kmstypes "github.com/aws/aws-sdk-go-v2/service/kms/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"
	dynamov1 "github.com/aws/aws-sdk-go/service/dynamodb"
	kmsv1 "github.com/aws/aws-sdk-go/service/kms"
	sqsv1 "github.com/aws/aws-sdk-go/service/sqs"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/scenarios"
)

func TestKMS(t *testing.T) {
	onAWS(t, func(f *fake) {
		c := kms.NewFromConfig(f.v2())
		key := must(c.CreateKey(background, &kms.CreateKeyInput{Tags: []kmstypes.Tag{{TagKey: new("team"), TagValue: new("red")}}})).KeyMetadata
		f.Expect(*key.CreationDate).To(BeTemporally("~", time.Now(), time.Second))
		describe := func(id *string) (*kms.DescribeKeyOutput, error) {
			return c.DescribeKey(background, &kms.DescribeKeyInput{KeyId: id})
		}
		alias := &kms.CreateAliasInput{AliasName: new("alias/orders"), TargetKeyId: key.Arn}
		must(c.CreateAlias(background, alias))
		f.Expect(c.CreateAlias(background, alias)).Error().To(beA[*kmstypes.AlreadyExistsException]())
		for _, name := range []*string{key.KeyId, key.Arn, alias.AliasName, new("arn:aws:kms:eu-west-1:123456789012:alias/orders")} {
			f.Expect(must(describe(name)).KeyMetadata).To(Equal(key))
		}
		f.Expect(describe(new("alias/other"))).Error().To(beA[*kmstypes.NotFoundException]())
		f.Expect(c.DescribeKey(background, &kms.DescribeKeyInput{KeyId: key.KeyId}, func(o *kms.Options) { o.Region = "us-east-2" })).
			Error().To(beA[*kmstypes.NotFoundException]())

		must(c.TagResource(background, &kms.TagResourceInput{KeyId: key.KeyId, Tags: []kmstypes.Tag{{TagKey: new("env"), TagValue: new("test")}}}))
		must(c.UntagResource(background, &kms.UntagResourceInput{KeyId: key.KeyId, TagKeys: []string{"team"}}))
		f.Expect(must(c.ListResourceTags(background, &kms.ListResourceTagsInput{KeyId: key.KeyId})).Tags).To(ConsistOf(HaveField("TagKey", new("env"))))
		f.Expect(*must(c.GetKeyPolicy(background, &kms.GetKeyPolicyInput{KeyId: key.KeyId})).Policy).To(ContainSubstring("123456789012:root"))

		must(c.ScheduleKeyDeletion(background, &kms.ScheduleKeyDeletionInput{KeyId: key.KeyId}))
		f.Expect(must(describe(key.KeyId)).KeyMetadata).To(And(HaveField("KeyState", kmstypes.KeyStatePendingDeletion), HaveField("Enabled", false), HaveField("DeletionDate", Not(BeNil()))))
		f.Expect(c.EnableKey(background, &kms.EnableKeyInput{KeyId: key.KeyId})).Error().To(beA[*kmstypes.KMSInvalidStateException]())
		f.Expect(c.CreateAlias(background, &kms.CreateAliasInput{AliasName: new("alias/late"), TargetKeyId: key.KeyId})).Error().To(beA[*kmstypes.KMSInvalidStateException]())
		f.Expect(must(c.ListAliases(background, &kms.ListAliasesInput{KeyId: key.Arn})).Aliases).To(ConsistOf(HaveField("TargetKeyId", key.KeyId)))

		must(c.CancelKeyDeletion(background, &kms.CancelKeyDeletionInput{KeyId: key.KeyId}))
		f.Expect(must(describe(key.KeyId)).KeyMetadata).To(And(HaveField("KeyState", kmstypes.KeyStateDisabled), HaveField("DeletionDate", BeNil())))
		f.Expect(c.EnableKeyRotation(background, &kms.EnableKeyRotationInput{KeyId: key.KeyId})).Error().To(beA[*kmstypes.DisabledException]())
		must(c.EnableKey(background, &kms.EnableKeyInput{KeyId: key.KeyId}))
		must(c.EnableKeyRotation(background, &kms.EnableKeyRotationInput{KeyId: key.KeyId}))

		must(c.DeleteAlias(background, &kms.DeleteAliasInput{AliasName: alias.AliasName}))
		must(c.ScheduleKeyDeletion(background, &kms.ScheduleKeyDeletionInput{KeyId: key.KeyId}))
		f.Expect(f.Resources()).To(BeEmpty())
		time.Sleep(30 * 24 * time.Hour)
		f.Expect(describe(key.KeyId)).Error().To(beA[*kmstypes.NotFoundException]())
	})
}

func TestKMSv1(t *testing.T) {
	onAWS(t, func(f *fake) {
		c := kmsv1.New(f.v1())
		first, second := must(c.CreateKey(nil)).KeyMetadata.KeyId, must(c.CreateKey(nil)).KeyMetadata.KeyId
		must(c.UpdateKeyDescription(&kmsv1.UpdateKeyDescriptionInput{KeyId: first, Description: new("changed")}))
		f.Expect(*must(c.DescribeKey(&kmsv1.DescribeKeyInput{KeyId: first})).KeyMetadata.Description).To(Equal("changed"))
		alias := &kmsv1.CreateAliasInput{AliasName: new("alias/orders"), TargetKeyId: first}
		must(c.CreateAlias(alias))
		f.Expect(onlyError(c.CreateAlias(alias))).To(beA[*kmsv1.AlreadyExistsException]())
		must(c.UpdateAlias(&kmsv1.UpdateAliasInput{AliasName: alias.AliasName, TargetKeyId: second}))
		f.Expect(must(c.ListAliases(&kmsv1.ListAliasesInput{KeyId: first})).Aliases).To(BeEmpty())
		f.Expect(must(c.ListAliases(&kmsv1.ListAliasesInput{KeyId: second})).Aliases).To(HaveLen(1))
		f.Expect(onlyError(c.ListAliases(&kmsv1.ListAliasesInput{KeyId: new("none")}))).To(beA[*kmsv1.NotFoundException]())
		f.Expect(*must(c.ScheduleKeyDeletion(&kmsv1.ScheduleKeyDeletionInput{KeyId: first})).KeyState).To(Equal("PendingDeletion"))
		f.Expect(onlyError(c.ScheduleKeyDeletion(&kmsv1.ScheduleKeyDeletionInput{KeyId: first}))).To(beA[*kmsv1.InvalidStateException]())
	})
}

func TestSQS(t *testing.T) {
	onAWS(t, func(f *fake) {
		c := sqs.NewFromConfig(f.v2())
		create := func(name, delay string) (*sqs.CreateQueueOutput, error) {
			return c.CreateQueue(background, &sqs.CreateQueueInput{QueueName: &name, Attributes: map[string]string{"DelaySeconds": delay}, Tags: map[string]string{"team": "red"}})
		}
		url := must(create("jobs", "5")).QueueUrl
		f.Expect(must(create("jobs", "5")).QueueUrl).To(Equal(url))
		f.Expect(create("jobs", "6")).Error().To(beA[*sqstypes.QueueNameExists]())
		must(create("mail", "0"))
		f.Expect(must(c.ListQueues(background, &sqs.ListQueuesInput{QueueNamePrefix: new("jo")})).QueueUrls).To(ConsistOf(*url))
		must(c.SetQueueAttributes(background, &sqs.SetQueueAttributesInput{QueueUrl: url, Attributes: map[string]string{"VisibilityTimeout": "60"}}))
		f.Expect(must(c.GetQueueAttributes(background, &sqs.GetQueueAttributesInput{QueueUrl: url, AttributeNames: []sqstypes.QueueAttributeName{"All"}})).Attributes).To(And(
			HaveKeyWithValue("DelaySeconds", "5"), HaveKeyWithValue("VisibilityTimeout", "60"), HaveKeyWithValue("QueueArn", "arn:aws:sqs:eu-west-1:123456789012:jobs")))
		must(c.TagQueue(background, &sqs.TagQueueInput{QueueUrl: url, Tags: map[string]string{"env": "test"}}))
		must(c.UntagQueue(background, &sqs.UntagQueueInput{QueueUrl: url, TagKeys: []string{"team"}}))
		f.Expect(must(c.ListQueueTags(background, &sqs.ListQueueTagsInput{QueueUrl: url})).Tags).To(Equal(map[string]string{"env": "test"}))

		must(c.DeleteQueue(background, &sqs.DeleteQueueInput{QueueUrl: url}))
		f.Expect(c.GetQueueUrl(background, &sqs.GetQueueUrlInput{QueueName: new("jobs")})).Error().
			To(And(beA[*sqstypes.QueueDoesNotExist](), MatchError(ContainSubstring("AWS.SimpleQueueService.NonExistentQueue"))))
		f.Expect(c.DeleteQueue(background, &sqs.DeleteQueueInput{QueueUrl: url})).Error().To(beA[*sqstypes.QueueDoesNotExist]())
		f.Expect(create("jobs", "5")).Error().To(beA[*sqstypes.QueueDeletedRecently]())
		time.Sleep(time.Minute)
		must(create("jobs", "5"))
	})
}

func TestSQSv1(t *testing.T) {
	onAWS(t, func(f *fake) {
		c := sqsv1.New(f.v1())
		queue := &sqsv1.CreateQueueInput{QueueName: new("jobs")}
		url := must(c.CreateQueue(queue)).QueueUrl
		f.Expect(must(c.GetQueueUrl(&sqsv1.GetQueueUrlInput{QueueName: queue.QueueName})).QueueUrl).To(Equal(url))
		f.Expect(onlyError(c.CreateQueue(&sqsv1.CreateQueueInput{QueueName: queue.QueueName, Attributes: map[string]*string{"DelaySeconds": new("1")}}))).
			To(And(beA[*sqsv1.QueueNameExists](), haveCode(sqsv1.ErrCodeQueueNameExists)))
		must(c.DeleteQueue(&sqsv1.DeleteQueueInput{QueueUrl: url}))
		f.Expect(onlyError(c.DeleteQueue(&sqsv1.DeleteQueueInput{QueueUrl: url}))).To(And(beA[*sqsv1.QueueDoesNotExist](), haveCode(sqsv1.ErrCodeQueueDoesNotExist)))
		f.Expect(onlyError(c.CreateQueue(queue))).To(And(beA[*sqsv1.QueueDeletedRecently](), haveCode(sqsv1.ErrCodeQueueDeletedRecently)))
	})
}

func newTable(name string) *dynamodb.CreateTableInput {
	return &dynamodb.CreateTableInput{
		TableName: &name, BillingMode: dynamotypes.BillingModePayPerRequest,
		KeySchema:            []dynamotypes.KeySchemaElement{{AttributeName: new("id"), KeyType: dynamotypes.KeyTypeHash}},
		AttributeDefinitions: []dynamotypes.AttributeDefinition{{AttributeName: new("id"), AttributeType: dynamotypes.ScalarAttributeTypeS}},
	}
}

func newTableV1(name string) *dynamov1.CreateTableInput {
	return &dynamov1.CreateTableInput{
		TableName: &name, KeySchema: []*dynamov1.KeySchemaElement{{AttributeName: new("id"), KeyType: new("HASH")}},
		AttributeDefinitions: []*dynamov1.AttributeDefinition{{AttributeName: new("id"), AttributeType: new("S")}},
	}
}

func TestDynamoDB(t *testing.T) {
	onAWS(t, func(f *fake) {
		c := dynamodb.NewFromConfig(f.v2())
		made := must(c.CreateTable(background, newTable("orders"))).TableDescription
		describe, remove := &dynamodb.DescribeTableInput{TableName: made.TableName}, &dynamodb.DeleteTableInput{TableName: made.TableName}
		f.Expect(made.TableStatus).To(Equal(dynamotypes.TableStatusCreating))
		f.Expect(c.CreateTable(background, newTable("orders"))).Error().To(beA[*dynamotypes.ResourceInUseException]())
		f.Expect(c.DeleteTable(background, remove)).Error().To(beA[*dynamotypes.ResourceInUseException]())
		f.Expect(must(dynamodb.NewTableExistsWaiter(c).WaitForOutput(background, describe, time.Hour)).Table.KeySchema).To(Equal(newTable("").KeySchema))

		protect := func(on bool) {
			must(c.UpdateTable(background, &dynamodb.UpdateTableInput{TableName: made.TableName, DeletionProtectionEnabled: &on}))
		}
		protect(true)
		f.Expect(c.DeleteTable(background, remove)).Error().To(MatchError(ContainSubstring("ValidationException")))
		protect(false)
		must(c.TagResource(background, &dynamodb.TagResourceInput{ResourceArn: made.TableArn, Tags: []dynamotypes.Tag{{Key: new("team"), Value: new("red")}}}))
		f.Expect(must(c.ListTagsOfResource(background, &dynamodb.ListTagsOfResourceInput{ResourceArn: made.TableArn})).Tags).To(HaveLen(1))

		f.Expect(must(c.DeleteTable(background, remove)).TableDescription.TableStatus).To(Equal(dynamotypes.TableStatusDeleting))
		f.Expect(dynamodb.NewTableNotExistsWaiter(c).Wait(background, describe, time.Hour)).To(Succeed())
		f.Expect(c.DescribeTable(background, describe)).Error().To(beA[*dynamotypes.ResourceNotFoundException]())
	}, taking(scenarios.Fixed(slow)))
}

func TestDynamoDBv1(t *testing.T) {
	onAWS(t, func(f *fake) {
		c := dynamov1.New(f.v1())
		for _, name := range []string{"first", "second", "third"} {
			must(c.CreateTable(newTableV1(name)))
		}
		f.Expect(onlyError(c.CreateTable(newTableV1("first")))).To(beA[*dynamov1.ResourceInUseException]())
		var sizes []int
		f.Expect(c.ListTablesPages(nil, func(page *dynamov1.ListTablesOutput, _ bool) bool {
			sizes = append(sizes, len(page.TableNames))
			return true
		})).To(Succeed())
		f.Expect(sizes).To(Equal([]int{2, 1}))
		f.Expect(*must(c.DeleteTable(&dynamov1.DeleteTableInput{TableName: new("first")})).TableDescription.TableStatus).To(Equal("DELETING"))
		f.Expect(onlyError(c.DescribeTable(&dynamov1.DescribeTableInput{TableName: new("first")}))).To(beA[*dynamov1.ResourceNotFoundException]())
	})
}
