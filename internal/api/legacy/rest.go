package legacy

import (
	"context"
	"net/http"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/tools"
)

// rest serves a GET route to the holder of the key in X-API-Key.
func rest[T any](
	h *handler, name string, handle func(context.Context, *tools.Call, *http.Request) (T, error),
) http.Handler {
	serve := func(r *http.Request, info gateway.RequestInfo) (data T, err error) {
		if database := r.Header.Get("X-Odoo-Database"); database != "" {
			if err := h.checkDatabase(r.Context(), database); err != nil {
				return data, err
			}
		}
		authed, err := h.Gateway.AuthenticateOdooKey(r.Context(), info, r.Header.Get("X-API-Key"))
		if err != nil {
			return data, err
		}
		task := gateway.Task{Name: name, Event: audit.AuthSuccess, ReadOnly: true}
		return gateway.Run(r.Context(), authed, task, func(ctx context.Context, call *tools.Call) (T, error) {
			return handle(ctx, call, r)
		})
	}
	return h.whenEnabled(func(w http.ResponseWriter, r *http.Request, info gateway.RequestInfo) {
		data, err := serve(r, info)
		if err != nil {
			writeError(w, err)
			return
		}
		gateway.WriteJSON(w, http.StatusOK, struct {
			Success bool `json:"success"`
			Data    T    `json:"data"`
		}{true, data})
	})
}

func writeError(w http.ResponseWriter, err error) {
	failure := fault.From(err)
	status := gateway.Status(w.Header(), failure)
	if failure.Kind == fault.SwitchedOff {
		status = http.StatusServiceUnavailable
	}
	var body struct {
		Success bool `json:"success"`
		Error   struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	body.Error.Message = failure.Error()
	gateway.WriteJSON(w, status, body)
}

type systemInfo struct {
	Database       string `json:"db_name"`
	OdooVersion    string `json:"odoo_version"`
	GatewayVersion string `json:"mcp_server_version"`
}

func (h *handler) systemInfo(ctx context.Context, _ *tools.Call, _ *http.Request) (systemInfo, error) {
	odoo, err := h.OdooInfo(ctx)
	return systemInfo{odoo.Database, odoo.Version, h.Version}, err
}

type validateResponse struct {
	Valid  bool  `json:"valid"`
	UserID int64 `json:"user_id"`
}

func validate(_ context.Context, call *tools.Call, _ *http.Request) (validateResponse, error) {
	return validateResponse{true, call.User.ID}, nil
}

type modelAccessResponse struct {
	Model      string `json:"model"`
	Name       string `json:"name,omitzero"`
	Enabled    bool   `json:"enabled,omitzero"`
	Operations struct {
		Read   bool `json:"read"`
		Write  bool `json:"write"`
		Create bool `json:"create"`
		Unlink bool `json:"unlink"`
	} `json:"operations"`
}

func accessTo(model string, grant *policy.Grant) modelAccessResponse {
	rights := modelAccessResponse{Model: model}
	may := &rights.Operations
	may.Read, may.Write = grant.Allows(model, policy.Read), grant.Allows(model, policy.Write)
	may.Create, may.Unlink = grant.Allows(model, policy.Create), grant.Allows(model, policy.Delete)
	return rights
}

type modelList struct {
	Models []modelAccessResponse `json:"models"`
}

func listModels(ctx context.Context, call *tools.Call, _ *http.Request) (list modelList, err error) {
	reader, err := records.Open(ctx, call.Caller, records.CompanyLang{})
	if err != nil {
		return list, err
	}
	models, err := reader.Models(ctx, "")
	for _, model := range models {
		rights := accessTo(model.Model, call.Grant)
		rights.Name = model.Label
		list.Models = append(list.Models, rights)
	}
	return list, err
}

func modelAccess(_ context.Context, call *tools.Call, r *http.Request) (modelAccessResponse, error) {
	call.Model = r.PathValue("model")
	rights := accessTo(call.Model, call.Grant)
	if rights.Enabled = rights.Operations != (modelAccessResponse{}).Operations; !rights.Enabled {
		refusal := fault.New(fault.Denied, "legacy.model_closed", call.Model)
		return rights, call.Grant.Advise(refusal, policy.Need{Model: call.Model, Operation: policy.Read})
	}
	return rights, nil
}
