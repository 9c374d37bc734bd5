#pragma once

#include <vector>

#include "app/app.h"

// Folders whose notes never go to the outside; OffLimits holds to that. Such a folder has the file
// kLocalOnlyMark in it, which goes wherever the folder goes. Its path is remembered too, and stays
// closed after the folder has left, since versions, the trash and conversations still go by it.
namespace ibid {

// The remembered paths, also those where no folder is now.
std::vector<Path> local_only_places(App& app);
void remember_local_only(App& app, const Path& folder);

// Looks through the vault, or through every vault. Absolute, sorted, and none inside another. A
// folder around the vault counts.
std::vector<Path> local_only_folders(App& app, const Path& root);
std::vector<Path> local_only_folders(App& app);

// Of one file or folder, which need not exist.
bool is_local_only(App& app, const Path& path);

// `folder` is canonical. Throws Fault::conflict on opening one that lies in a local-only folder.
void set_local_only(App& app, const Path& folder, bool on);

// Whatever their letter case and Unicode form.
bool lies_within(const Path& path, const Path& folder);

}  // namespace ibid
