add_subdirectory(explore)
add_subdirectory(lessons)
add_subdirectory(cli)
