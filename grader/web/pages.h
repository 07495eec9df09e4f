/// @file
/// The files that the browser may read. Each function answers 404 for any other path.
#pragma once

#include "course/workspace.h"
#include "web/http.h"

namespace pmpp::web {

/// A script or a style of the page itself.
Response page_file(const std::string& path);

/// A lesson, a task, a page of the manual, or a picture or a program that one of those shows. The workspace's copy
/// comes first.
Response book_file(const std::string& path, const Workspace& workspace, const Catalog& catalog);

}  // namespace pmpp::web
