#pragma once

#include "server/routes.h"

// The sections State, Vaults and notes, and Models of docs/api.md.
namespace ibid {

class ModelDesk;
class Turns;

// `start_vault` is an id, or empty.
void add_state_routes(Router& router, Workspace& workspace, ModelDesk& models, Turns& turns,
                      const std::string& start_vault);
void add_note_routes(Router& router, Workspace& workspace);
void add_panel_routes(Router& router, Workspace& workspace);
void add_document_routes(Router& router, Workspace& workspace);

}  // namespace ibid
