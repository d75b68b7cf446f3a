/* The C++ front end's header, and its differences between GCC 11 and 16. Include this before all others. */
#ifndef LOOPSPLIT_CXX_COMPAT_H
#define LOOPSPLIT_CXX_COMPAT_H

#define INCLUDE_CXX_FRONT_END
#include "plugin/glue.h"

inline tree cxx_dereference(tree pointer) {
#if BUILDING_GCC_MAJOR >= 12
  return build_x_indirect_ref(input_location, pointer, RO_UNARY_STAR, NULL_TREE, tf_none);
#else
  return build_x_indirect_ref(input_location, pointer, RO_UNARY_STAR, tf_none);
#endif
}

inline tree cxx_subscript(tree array, tree index) {
#if BUILDING_GCC_MAJOR >= 12
  return grok_array_decl(input_location, array, index, nullptr, tf_none);
#else
  return grok_array_decl(input_location, array, index, false);
#endif
}

inline tree cxx_variable_instance(tree variable_template, tree arguments) {
#if BUILDING_GCC_MAJOR >= 14
  return lookup_template_variable(variable_template, arguments, tf_warning_or_error);
#else
  return lookup_template_variable(variable_template, arguments);
#endif
}

#endif
