package controller

import (
	"context"
	"net/http"

	"sigs.k8s.io/controller-runtime/pkg/healthz"
)

// deafWebhooks lets a set-up function register webhooks without certificates or
// a listener. They are never called.
type deafWebhooks struct{}

func (deafWebhooks) NeedLeaderElection() bool        { return false }
func (deafWebhooks) Register(string, http.Handler)   {}
func (deafWebhooks) Start(context.Context) error     { return nil }
func (deafWebhooks) StartedChecker() healthz.Checker { return healthz.Ping }
func (deafWebhooks) WebhookMux() *http.ServeMux      { return http.NewServeMux() }
