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
	d *door, name string, answer func(context.Context, *tools.Call, *http.Request) (T, error),
) http.Handler {
	ask := func(r *http.Request, info gateway.RequestInfo) (data T, err error) {
		if database := r.Header.Get("X-Odoo-Database"); database != "" {
			if err := d.checkDatabase(r.Context(), database); err != nil {
				return data, err
			}
		}
		visit, err := d.Gateway.AuthenticateOdooKey(r.Context(), info, r.Header.Get("X-API-Key"))
		if err != nil {
			return data, err
		}
		task := gateway.Task{Name: name, Event: audit.AuthSuccess, ReadOnly: true}
		return gateway.Run(r.Context(), visit, task, func(ctx context.Context, call *tools.Call) (T, error) {
			return answer(ctx, call, r)
		})
	}
	return d.open(func(w http.ResponseWriter, r *http.Request, info gateway.RequestInfo) {
		data, err := ask(r, info)
		if err != nil {
			refuse(w, err)
			return
		}
		gateway.WriteJSON(w, http.StatusOK, struct {
			Success bool `json:"success"`
			Data    T    `json:"data"`
		}{true, data})
	})
}

func refuse(w http.ResponseWriter, err error) {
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

func (d *door) systemInfo(ctx context.Context, _ *tools.Call, _ *http.Request) (systemInfo, error) {
	about, err := d.About(ctx)
	return systemInfo{about.Database, about.Version, d.Version}, err
}

type validity struct {
	Valid  bool  `json:"valid"`
	UserID int64 `json:"user_id"`
}

func validate(_ context.Context, call *tools.Call, _ *http.Request) (validity, error) {
	return validity{true, call.User.ID}, nil
}

type modelRights struct {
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

func rightsOn(model string, grant *policy.Grant) modelRights {
	rights := modelRights{Model: model}
	may := &rights.Operations
	may.Read, may.Write = grant.Allows(model, policy.Read), grant.Allows(model, policy.Write)
	may.Create, may.Unlink = grant.Allows(model, policy.Create), grant.Allows(model, policy.Delete)
	return rights
}

type modelList struct {
	Models []modelRights `json:"models"`
}

func listModels(ctx context.Context, call *tools.Call, _ *http.Request) (list modelList, err error) {
	reader, err := records.Open(ctx, call.Caller, records.CompanyLang{})
	if err != nil {
		return list, err
	}
	models, err := reader.Models(ctx, "")
	for _, model := range models {
		rights := rightsOn(model.Model, call.Grant)
		rights.Name = model.Label
		list.Models = append(list.Models, rights)
	}
	return list, err
}

func modelAccess(_ context.Context, call *tools.Call, r *http.Request) (modelRights, error) {
	call.Model = r.PathValue("model")
	rights := rightsOn(call.Model, call.Grant)
	if rights.Enabled = rights.Operations != (modelRights{}).Operations; !rights.Enabled {
		return rights, fault.New(fault.Denied, "legacy.model_closed", call.Model)
	}
	return rights, nil
}
