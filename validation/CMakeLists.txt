add_subdirectory(accuracy)
add_subdirectory(what_if)
