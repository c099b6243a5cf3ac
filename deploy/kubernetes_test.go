package deploy_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/soaksim/soaksim/internal/testutil/clitest"
	"github.com/soaksim/soaksim/internal/testutil/envtestbin"
)

// runPod runs a pod's command on this machine, with its volumes under root, and returns its exit status.
func runPod(pod corev1.PodSpec, root string, index int) int {
	GinkgoHelper()
	Expect(pod.Containers).To(HaveLen(1))
	container := pod.Containers[0]
	pairs := []string{"$(JOB_COMPLETION_INDEX)", fmt.Sprint(index)}
	var env []string
	for _, variable := range container.Env {
		if variable.ValueFrom == nil {
			env = append(env, variable.Name+"="+variable.Value)
			continue
		}
		Expect(variable).To(HaveField("ValueFrom.ResourceFieldRef.Resource", "limits.cpu"))
		pairs = append(pairs, "$("+variable.Name+")", fmt.Sprint(container.Resources.Limits.Cpu().Value()))
	}
	for _, mount := range container.VolumeMounts {
		pairs = append(pairs, mount.MountPath, "."+mount.MountPath)
	}
	var command []string
	for _, arg := range container.Command {
		command = append(command, strings.NewReplacer(pairs...).Replace(arg))
	}
	return execute(root, env, command...)
}

// mountConfigMap lays a scenario out as the kubelet does, behind two links.
func mountConfigMap(dir, scenario string) {
	GinkgoHelper()
	write(filepath.Join(dir, "..2026_01_01", "s.yaml"), scenario)
	Expect(os.Symlink("..2026_01_01", filepath.Join(dir, "..data"))).To(Succeed())
	Expect(os.Symlink(filepath.Join("..data", "s.yaml"), filepath.Join(dir, "s.yaml"))).To(Succeed())
}

var _ = Describe("the Kubernetes manifests", Ordered, ContinueOnFailure, func() {
	var (
		binaries      string
		env           *envtest.Environment
		admin, kube   client.Client
		shards, merge batchv1.Job
	)

	BeforeAll(func() {
		log.SetLogger(logr.Discard())
		var err error
		binaries, err = envtestbin.Find()
		Expect(err).NotTo(HaveOccurred())
		env = &envtest.Environment{BinaryAssetsDirectory: binaries, UseExistingCluster: new(false), ControlPlaneStartTimeout: 2 * time.Minute}
		cluster, err := env.Start()
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(env.Stop)
		admin, err = client.New(cluster, client.Options{})
		Expect(err).NotTo(HaveOccurred())
	})

	BeforeEach(func(ctx SpecContext) {
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
			GenerateName: "soak-", Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
		}}
		Expect(admin.Create(ctx, namespace)).To(Succeed())
		kube = client.WithFieldValidation(client.NewNamespacedClient(admin, namespace.Name), metav1.FieldValidationStrict)
		for _, file := range []string{"shards.yaml", "merge.yaml"} {
			data, err := os.ReadFile(filepath.Join("kubernetes", file))
			Expect(err).NotTo(HaveOccurred())
			for document := range strings.SplitSeq(string(data), "\n---\n") {
				// A typed object would drop an unknown field before the server could refuse it.
				object := &unstructured.Unstructured{}
				Expect(yaml.UnmarshalStrict([]byte(document), &object.Object)).To(Succeed())
				Expect(kube.Create(ctx, object)).To(Succeed())
			}
		}
		shards, merge = batchv1.Job{}, batchv1.Job{}
		Expect(kube.Get(ctx, client.ObjectKey{Name: "soaksim-shards"}, &shards)).To(Succeed())
		Expect(kube.Get(ctx, client.ObjectKey{Name: "soaksim-merge"}, &merge)).To(Succeed())
	})

	It("make pods that the restricted security standard admits", func(ctx SpecContext) {
		for _, job := range []batchv1.Job{shards, merge} {
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: job.Name}, Spec: *job.Spec.Template.Spec.DeepCopy()}
			Expect(kube.Create(ctx, pod.DeepCopy(), client.DryRunAll)).To(Succeed())
			pod.Spec.SecurityContext = nil
			Expect(kube.Create(ctx, pod, client.DryRunAll)).To(MatchError(ContainSubstring("violates PodSecurity")))
		}
	})

	It("merge to the result of one run, and only with every shard", func() {
		root := GinkgoT().TempDir()
		mountConfigMap(filepath.Join(root, "scenarios"), leaky)
		for index := range int(*shards.Spec.Completions) {
			Expect(runPod(merge.Spec.Template.Spec, root, 0)).To(Equal(2))
			Expect(runPod(shards.Spec.Template.Spec, root, index)).To(Equal(1))
		}
		Expect(runPod(merge.Spec.Template.Spec, root, 0)).To(Equal(1))
		Expect(clitest.ReadReport(root, "results", "merged")).To(equalUnsharded(leaky))
	})

	// No kubelet runs, so each spec sets the status of the pods itself.
	Context("under the real Job controller", func() {
		BeforeAll(func() {
			program, err := exec.LookPath(filepath.Join(binaries, "kube-controller-manager"))
			if err != nil {
				Skip("these envtest binaries have no kube-controller-manager; conda-forge's do")
			}
			kubeconfig := filepath.Join(GinkgoT().TempDir(), "kubeconfig")
			Expect(os.WriteFile(kubeconfig, env.KubeConfig, 0o600)).To(Succeed())
			session, err := gexec.Start(exec.Command(program, "--kubeconfig", kubeconfig, "--controllers=job",
				"--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=500"), GinkgoWriter, GinkgoWriter)
			Expect(err).NotTo(HaveOccurred())
			DeferCleanup(func() { session.Kill().Wait(time.Minute) })
		})

		// endPod waits for a new pod of a shard, and ends it.
		endPod := func(ctx context.Context, index int, code int32, conditions ...corev1.PodCondition) {
			GinkgoHelper()
			var pods corev1.PodList
			Eventually(func() ([]corev1.Pod, error) {
				err := kube.List(ctx, &pods, client.MatchingLabels{batchv1.JobCompletionIndexAnnotation: fmt.Sprint(index)},
					client.MatchingFields{"status.phase": string(corev1.PodPending)})
				return pods.Items, err
			}).Should(HaveLen(1))
			pod := &pods.Items[0]
			patch := client.MergeFrom(pod.DeepCopy())
			pod.Status.Phase = corev1.PodFailed
			pod.Status.Conditions = conditions
			if code == 0 {
				pod.Status.Phase = corev1.PodSucceeded
			}
			// Backdated, so that the delay before a retry is over.
			ended := &corev1.ContainerStateTerminated{ExitCode: code, FinishedAt: metav1.NewTime(time.Now().Add(-time.Hour))}
			pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: pod.Spec.Containers[0].Name, State: corev1.ContainerState{Terminated: ended}}}
			Expect(kube.Status().Patch(ctx, pod, patch)).To(Succeed())
		}
		status := func(ctx context.Context) (batchv1.JobStatus, error) {
			var job batchv1.Job
			err := kube.Get(ctx, client.ObjectKeyFromObject(&shards), &job)
			return job.Status, err
		}

		It("retry a shard that was evicted, killed or crashed, and none that has a result", func(ctx SpecContext) {
			endPod(ctx, 0, 1)
			endPod(ctx, 1, 3)
			endPod(ctx, 2, 3, corev1.PodCondition{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue})
			endPod(ctx, 3, 137)
			endPod(ctx, 3, 134)
			endPod(ctx, 2, 0)
			endPod(ctx, 3, 0)
			Eventually(ctx, status).WithTimeout(time.Minute).Should(And(
				HaveField("Conditions", ContainElement(HaveField("Type", batchv1.JobFailed))),
				HaveField("FailedIndexes", HaveValue(Equal("0,1"))), HaveField("CompletedIndexes", "2,3")))
			var pods corev1.PodList
			Expect(kube.List(ctx, &pods, client.MatchingLabels{batchv1.JobNameLabel: shards.Name})).To(Succeed())
			Expect(pods.Items).To(HaveLen(7))
		})

		It("stop every shard on bad input", func(ctx SpecContext) {
			endPod(ctx, 0, 2)
			Eventually(ctx, status).WithTimeout(time.Minute).Should(And(HaveField("Active", BeZero()),
				HaveField("Conditions", ContainElement(HaveField("Reason", batchv1.JobReasonPodFailurePolicy)))))
		})
	})
})
