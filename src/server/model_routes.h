#pragma once

#include "server/routes.h"

namespace ibid {

class ModelDesk;

// The calls of docs/models.md.
void add_model_routes(Router& router, Workspace& workspace, ModelDesk& models, Turns& turns);

}  // namespace ibid
