package controller

import (
	"context"
	"net/http"

	"sigs.k8s.io/controller-runtime/pkg/healthz"
)

// A noopWebhookServer lets a set-up function register webhooks without certificates or a listener. They
// are never called.
type noopWebhookServer struct{}

func (noopWebhookServer) NeedLeaderElection() bool        { return false }
func (noopWebhookServer) Register(string, http.Handler)   {}
func (noopWebhookServer) Start(context.Context) error     { return nil }
func (noopWebhookServer) StartedChecker() healthz.Checker { return healthz.Ping }
func (noopWebhookServer) WebhookMux() *http.ServeMux      { return http.NewServeMux() }
