add_executable(with_shared ../tree_and_clip.c)
target_link_libraries(with_shared PRIVATE boxbone::boxbone)

add_executable(with_static ../tree_and_clip.c)
target_link_libraries(with_static PRIVATE boxbone::static)
