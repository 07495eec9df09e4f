#!/bin/bash
exec bash /autograder/source/install.sh
