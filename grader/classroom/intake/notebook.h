/// @file
/// Finds the source files that the cells of a Jupyter or Colab notebook hold. Nothing in it is run.
#pragma once

#include <map>
#include <string>

namespace pmpp::classroom {

bool is_notebook_name(const std::string& name);

/// Their texts, by their paths: what `%%writefile` cells leave behind, and each `%%cuda` cell that has a `solve`, under
/// the notebook's own `name`. There are none if it is no notebook.
std::map<std::string, std::string> sources_in_notebook(const std::string& text, const std::string& name);

}  // namespace pmpp::classroom
