#!/bin/bash
here=$(dirname "$(readlink -f "$0")")
exec bash "$here/pmpp.sh" autograde prairielearn "${1:-/grade}" "$here/rubric.toml"
