#!/bin/bash
# Makes the manual's animations again: all of them, or those that are named, as in `make.sh juggle hands`.
# It needs `ball` and its Python on the PATH. Each must stay under 1.5 MB.
set -euo pipefail
cd "$(dirname "$0")"
examples=../../examples
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
large=(--size 360x360 --fps 25)
small=(--size 300x300 --fps 25)
wide=(--size 360x270 --fps 20)

# Keeps the part of a GIF between two times, in seconds, and in fewer colours.
trim() {
    local ffmpeg
    ffmpeg=$(python -c "import imageio_ffmpeg; print(imageio_ffmpeg.get_ffmpeg_exe())")
    local palette="split[a][b];[a]palettegen=max_colors=128[p];[b][p]paletteuse=dither=none"
    "$ffmpeg" -nostdin -loglevel error -i "$1" -vf "trim=$2:$3,setpts=PTS-STARTPTS,$palette" "$scratch/$1"
    mv "$scratch/$1" "$1"
}

make() {
    case $1 in
    juggle)
        ball synth juggle --moves right_instep,left_knee,right_inside,left_instep --seconds 5 --loop "${large[@]}" -o juggle.gif
        ;;
    dribble)
        ball synth dribble --moves crossover,between_legs --seconds 4 --loop --build woman "${large[@]}" -o dribble.gif
        ;;
    hands)
        ball synth hands --pattern 441 --seconds 5.7 --loop --build woman "${small[@]}" -o hands.gif
        ;;
    mirror)
        ball synth mirror --sport dribble --seconds 6 "${small[@]}" -o mirror.gif
        trim mirror.gif 1.6 6
        ;;
    walk)
        printf 'x,y\n0,0\n1.8,0\n1.8,-1.8\n' >"$scratch/corner.csv"
        ball synth walk --path "$scratch/corner.csv" --size 300x300 --fps 20 -o walk.gif
        ;;
    spar)
        ball synth spar --moves left_punch,right_punch,spin_kick --seconds 5 --loop "${small[@]}" -o spar.gif
        ;;
    stunt)
        ball synth stunt --motion pybullet:backflip --turns 2 --camera right "${small[@]}" -o stunt.gif
        ;;
    push)
        ball synth push --impulse -90,0,0 --at chest --seconds 2.6 "${small[@]}" -o push.gif
        ;;
    puppet)
        ball synth puppet --moves wave,sit,cheer --seconds 6 "${small[@]}" -o puppet.gif
        ;;
    touch)
        ball synth touch --seconds 6 "${small[@]}" -o touch.gif
        ;;
    passing)
        ball synth passing --seconds 9.88 --loop "${wide[@]}" -o passing.gif
        ;;
    layup)
        ball synth play --show $examples/cones_and_layup.yaml "${wide[@]}" -o layup.gif
        trim layup.gif 7 11.3
        ;;
    shot)
        ball synth play --show $examples/keepups_and_shot.yaml "${wide[@]}" -o shot.gif
        trim shot.gif 12 15.4
        ;;
    tutorial_character)
        ball synth dribble --rig $examples/hero.glb --moves crossover,between_legs --seconds 4 --loop "${small[@]}" -o "$1.gif"
        ;;
    keepup_g1 | keepup_panda)
        ball simulate --robot "${1#keepup_}" --seconds 9 --size 360x360 -o "$1.gif"
        trim "$1.gif" 6 9
        ;;
    *)
        echo "make.sh: there is no picture called $1" >&2
        exit 2
        ;;
    esac
}

[ $# -gt 0 ] || set -- juggle dribble hands mirror walk spar stunt push puppet touch passing layup shot keepup_g1 keepup_panda \
    tutorial_character
for name in "$@"; do
    make "$name"
    trim "$name.gif" 0 60
done
