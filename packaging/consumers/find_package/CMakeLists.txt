cmake_minimum_required(VERSION 3.21)
project(consumer C)

find_package(boxbone 1.0 REQUIRED)
include(../programs.cmake)
