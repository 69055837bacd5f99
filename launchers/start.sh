#!/bin/sh
exec "$(dirname "$0")/geodesica" serve
