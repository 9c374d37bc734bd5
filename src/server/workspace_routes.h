#pragma once

#include "server/routes.h"

// The calls of the HTTP API that need no conversation.
namespace ibid {

class App;
class ModelDesk;
class Turns;

// `start_vault` is an id, or empty.
void add_state_routes(Router& router, Workspace& workspace, ModelDesk& models, Turns& turns,
                      const std::string& start_vault);
void add_note_routes(Router& router, Workspace& workspace);
void add_panel_routes(Router& router, Workspace& workspace);
void add_document_routes(Router& router, Workspace& workspace);
void add_card_routes(Router& router, Workspace& workspace);
void add_undo_routes(Router& router, Workspace& workspace);
void add_version_routes(Router& router, Workspace& workspace);
void add_file_routes(Router& router, Workspace& workspace);
void add_dictation_routes(Router& router, App& app);
void add_task_routes(Router& router, Workspace& workspace);

}  // namespace ibid
