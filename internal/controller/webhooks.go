package controller

import (
	"context"
	"net/http"

	"sigs.k8s.io/controller-runtime/pkg/healthz"
)

// A noopWebhookServer lets a set-up function register webhooks without certificates or a listener. They
// are never called, so their paths go to onRegister, for a warning.
type noopWebhookServer struct{ onRegister func(path string) }

func (s noopWebhookServer) Register(path string, _ http.Handler) { s.onRegister(path) }

func (noopWebhookServer) NeedLeaderElection() bool        { return false }
func (noopWebhookServer) Start(context.Context) error     { return nil }
func (noopWebhookServer) StartedChecker() healthz.Checker { return healthz.Ping }
func (noopWebhookServer) WebhookMux() *http.ServeMux      { return http.NewServeMux() }
