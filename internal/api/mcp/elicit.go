package mcp

import (
	"fmt"
	"path"

	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"odoo-mcpd/internal/kit/locale"
)

const (
	approvalRequest = "approval"
	// firstWithInputRequests is the protocol version from which a stateless server can ask for input.
	firstWithInputRequests = "2026-07-28"
	// approvalWaitSeconds stays well below the minute after which clients give up on a call.
	approvalWaitSeconds = 45
)

// opensURLs reports whether the client has declared that it can send the person to a page.
func opensURLs(request *sdk.CallToolRequest) bool {
	declared := request.ClientCapabilities()
	return request.ProtocolVersion() >= firstWithInputRequests && declared != nil && declared.Elicitation != nil &&
		declared.Elicitation.URL != nil
}

// elicitApproval asks the client to open the approval page,
// and then to repeat its call with the proposal's id as the state.
func elicitApproval(approveURL string) *sdk.CallToolResult {
	return &sdk.CallToolResult{
		RequestState: path.Base(approveURL),
		InputRequests: sdk.InputRequestMap{approvalRequest: &sdk.ElicitParams{
			Mode: "url", URL: approveURL, Message: locale.New("mcp.approval_waits").String(),
		}},
	}
}

// afterElicitation turns such a repeated call into the arguments of get_proposal, so that it does not propose again.
// The client's "accept" approves nothing: it only means that waiting for the page is worthwhile.
// The state needs no signature, since get_proposal shows a connection only its own proposals.
func afterElicitation(params *sdk.CallToolParamsRaw) jsontext.Value {
	wait := 0
	if answer, ok := params.InputResponses[approvalRequest].(*sdk.ElicitResult); ok && answer.Action == "accept" {
		wait = approvalWaitSeconds
	}
	id, _ := jsontext.AppendQuote(nil, params.RequestState) // broken characters are replaced, and then name no proposal
	return fmt.Appendf(nil, `{"proposal_id":%s,"wait_seconds":%d}`, id, wait)
}
