cancel_posted: It is posted. Reset it to draft first, with button_draft.
