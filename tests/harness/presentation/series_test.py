#!/usr/bin/python3
"""The pictures and .vti files of `simulate`, as Pillow and VTK read them."""
import unittest
from xml.etree import ElementTree

import numpy
from PIL import Image
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLImageDataReader
from workspace import Workspace

STILL = "dt = 0.1\nsteps = 1\n"


class Series(Workspace):
    def read_vti(self, name):
        reader = vtkXMLImageDataReader()
        reader.SetFileName(str(self.folder / name))
        reader.Update()
        return reader.GetOutput()

    def picture(self, scenario, options, name="smoke-000000.png", **fields):
        """Of a scenario that starts from these arrays. Row 0 is the top."""
        for field, values in fields.items():
            numpy.save(self.folder / f"{field}.npy", values)
        initial = "".join(f"{field} = '{field}.npy'\n" for field in fields)
        (self.folder / "s.toml").write_text(f"{STILL}{scenario}\n[initial]\n{initial}")
        self.plumebench(f"simulate s.toml --backend cpu --steps 0 --frames f {options}")
        with Image.open(self.folder / "f" / name) as image:
            return numpy.asarray(image).astype(int)

    def test_vtk_reads_the_values_of_the_npy_files(self):
        for scenario, bounds in [("plume --grid 12x10x7", (0, 1, 0, 10 / 12, 0, 7 / 12)),
                                 ("plume2d --grid 9x12", (0, 0.75, 0, 1, 0, 0)),
                                 ("dye --grid 16", (0, 1, 0, 1, 0, 0)),
                                 ("obstacle --grid 10", (0, 1, 0, 1, 0, 1))]:
            with self.subTest(scenario):
                name = scenario.split()[0]
                self.plumebench(f"simulate {scenario} --backend cpu --steps 5 --vti {name} --dump {name}")
                image = self.read_vti(f"{name}/flow-000005.vti")
                numpy.testing.assert_allclose(image.GetBounds(), bounds)
                arrays = {path.stem: numpy.load(path) for path in (self.folder / name).glob("*.npy")}
                shape = arrays["density"].shape
                self.assertGreater(arrays["density"].max(), 0)
                velocity = vtk_to_numpy(image.GetCellData().GetArray("velocity")).reshape(*shape, 3)
                for axis, component in enumerate("uvw"):
                    values = arrays.pop(component, numpy.zeros(shape))
                    if values.shape != shape:
                        values = (numpy.delete(values, 0, -1 - axis) + numpy.delete(values, -1, -1 - axis)) / 2
                    numpy.testing.assert_allclose(velocity[..., axis], values, rtol=0, atol=1e-14)
                self.assertEqual(image.GetCellData().GetNumberOfArrays(), len(arrays) + 1)
                for field, values in arrays.items():
                    numpy.testing.assert_array_equal(vtk_to_numpy(image.GetCellData().GetArray(field)), values.ravel())

    def test_pictures_and_dumps_show_the_solids(self):
        def is_solid(picture):
            return picture[..., 1] > picture[..., 0] + 10

        mask = numpy.zeros((4, 8), dtype=bool)
        mask[0, 5:] = True
        numpy.save(self.folder / "mask.npy", numpy.asfortranarray(mask))
        scenario = "size = [2, 1]\ngrid = [8, 4]\nobstacle = [{mask = 'mask.npy'}]"
        for shown in ("smoke", "pressure"):
            picture = self.picture(scenario, f"--pixels 16 --show {shown} --dump d", f"{shown}-000000.png")
            numpy.testing.assert_array_equal(is_solid(picture), mask[::-1].repeat(2, 0).repeat(2, 1))
        numpy.testing.assert_array_equal(numpy.load(self.folder / "d/solid.npy"), mask)

        ball = "size = [1, 1, 1]\ngrid = [32, 32, 32]\nobstacle = [{shape = 'sphere', center = [0.5, 0.5, 0.5], radius = 0.25}]"
        seen = is_solid(self.picture(ball, "--pixels 64 --azimuth 0 --elevation 0"))
        self.assertAlmostEqual(seen.mean(), numpy.pi * 0.25**2 / 2, delta=0.025)  # the picture is sqrt(2) wide

    def test_a_series_has_its_times_and_does_not_disturb_the_flow(self):
        self.plumebench("simulate plume2d --backend cpu --steps 7 --every 3 --vti v --frames f --dump paused")
        self.plumebench("simulate plume2d --backend cpu --steps 7 --dump straight")
        entries = ElementTree.parse(self.folder / "v/flow.pvd").findall("Collection/DataSet")
        self.assertEqual([float(entry.get("timestep")) for entry in entries], [0.06, 0.12, 0.14])
        self.assertEqual([self.read_vti("v/" + entry.get("file")).GetNumberOfCells() for entry in entries], [4096] * 3)
        self.assertEqual(sorted(path.name for path in (self.folder / "f").iterdir()),
                         ["smoke-000003.png", "smoke-000006.png", "smoke-000007.png"])
        for field in ("density", "v", "pressure"):
            paused, straight = (numpy.load(self.folder / run / f"{field}.npy") for run in ("paused", "straight"))
            numpy.testing.assert_allclose(paused, straight, rtol=0, atol=1e-12)

    def test_a_frame_on_the_way_is_the_picture_of_a_run_that_ends_there(self):
        for number, options in enumerate(["plume --grid 12", "dye --grid 16", "plume2d --grid 16 --integrator reflection",
                                          "obstacle --grid 12 --show vorticity"]):
            with self.subTest(options):
                command = f"simulate {options} --backend cpu --pixels 50 --scale 0.5"
                self.plumebench(f"{command} --steps 7 --every 1 --frames all{number}")
                for steps in (3, 4):
                    self.plumebench(f"{command} --steps {steps} --frames last{number}")
                pictures = {path.name: path.read_bytes() for path in (self.folder / f"last{number}").iterdir()}
                self.assertEqual(len(set(pictures.values())), 2)
                for name, picture in pictures.items():
                    self.assertEqual((self.folder / f"all{number}" / name).read_bytes(), picture)

    def test_a_failure_on_the_way_is_reported_and_keeps_the_earlier_frames(self):
        (self.folder / "f/smoke-000002.png").mkdir(parents=True)
        result = self.plumebench("simulate plume2d --backend cpu --steps 4 --every 1 --frames f", status=2)
        self.assertIn("cannot write 'f/smoke-000002.png'", result.stderr)
        self.assertTrue((self.folder / "f/smoke-000001.png").is_file())

        (self.folder / "s.toml").write_text("size = [1, 1]\ngrid = [16, 16]\ndt = 0.1\nsteps = 9\nfluid.thermal_lift = 1e6\n"
                                            "emitter = [{center = [0.5, 0.3], radius = 0.2, temperature = 1e6, start = 0.35}]")
        failures = [self.plumebench(f"simulate s.toml --backend cpu {options}", status=1).stderr
                    for options in ("", "--every 1 --frames smoke", "--every 1 --frames all --show pressure")]
        self.assertRegex(failures[0], "step [45]: the flow blew up")
        self.assertEqual(len(set(failures)), 1)
        self.assertTrue((self.folder / "smoke/smoke-000003.png").is_file())
        self.assertFalse((self.folder / "all/pressure-000005.png").exists())

    def test_vorticity_is_the_curl_with_wrapped_and_mirrored_neighbours(self):
        self.plumebench("simulate plume --grid 9x8x7 --backend cpu --steps 9 --dump d --set boundary.left=periodic "
                        "--set boundary.right=periodic --set boundary.back=no-slip --set boundary.front=no-slip")

        def derivative(component, axis):
            faces = numpy.load(self.folder / f"d/{'uvw'[component]}.npy")
            centred = (numpy.delete(faces, 0, 2 - component) + numpy.delete(faces, -1, 2 - component)) / 2
            padded = numpy.pad(numpy.moveaxis(centred, 2 - axis, 0), [(1, 1), (0, 0), (0, 0)], "edge" if axis else "wrap")
            padded[[0, -1]] *= -1 if axis == 2 else 1
            return numpy.moveaxis(padded[2:] - padded[:-2], 0, 2 - axis) * 9 / 2

        curl = numpy.linalg.norm([derivative(b, a) - derivative(a, b) for a, b in [(1, 2), (2, 0), (0, 1)]], axis=0)
        self.assertGreater(curl.max(), 0.1)
        numpy.testing.assert_allclose(numpy.load(self.folder / "d/vorticity.npy"), curl, rtol=0, atol=1e-12)

    def test_a_file_of_several_pieces_arrives_whole(self):
        density = numpy.random.default_rng(1).random((1500, 1500))
        self.picture("size = [1, 1]\ngrid = [1500, 1500]", "--pixels 8 --dump d", density=density)
        numpy.testing.assert_array_equal(numpy.load(self.folder / "d/density.npy"), density)

    def test_uniform_smoke_hides_what_its_depth_says_from_every_side(self):
        def seen(options, **fields):
            return self.picture("size = [1, 1, 1]\ngrid = [9, 9, 9]", f"--pixels 1 --scale 60 {options}", **fields)[0, 0]

        # Dye that is only red adds no blue to the background's. The way through the centre is one optical depth or more.
        full, none = numpy.ones((9, 9, 9)), numpy.zeros((9, 9, 9))
        for azimuth, depth in [(0, 1), (90, 1), (-155, 1 / numpy.cos(numpy.radians(25))), (45, 2**0.5)]:
            blue = seen(f"--elevation 0 --azimuth {azimuth}", density=full, red=full, green=none, blue=none)[2]
            self.assertAlmostEqual(blue + 0.5, 256 * 0.085 * numpy.exp(-depth), delta=0.6, msg=azimuth)

    def test_a_flat_picture_has_y_up_and_keeps_to_its_scale(self):
        density = numpy.zeros((4, 8))
        density[3, 1] = 2
        expected = numpy.zeros((4, 8, 3))
        for options, brightness in [("", 255), ("--scale 8", 128)]:
            expected[0, 1] = brightness
            picture = self.picture("size = [2.0, 1.0]\ngrid = [8, 4]", f"--pixels 8 {options}", density=density)
            numpy.testing.assert_array_equal(picture, expected)

    def test_divergence_is_red_at_a_source_and_blue_at_a_sink(self):
        u = numpy.zeros((4, 9))
        u[2, 3] = 1
        picture = self.picture("size = [2.0, 1.0]\ngrid = [8, 4]", "--pixels 8 --show divergence",
                               "divergence-000000.png", u=u)
        expected = numpy.zeros((4, 8))
        expected[1, 2:4] = 1, -1
        numpy.testing.assert_array_equal(numpy.sign(picture[..., 0] - picture[..., 2]), expected)

    def test_the_camera_finds_smoke_where_it_is(self):
        density = numpy.zeros((16, 16, 16))
        density[7:10, 11:14, 2:5] = 1  # left, high, and half way back
        for options, column in [("--azimuth 0", 0.30), ("--azimuth 180", 0.70), ("--azimuth 90", 0.48)]:
            picture = self.picture("size = [1.0, 1.0, 1.0]\ngrid = [16, 16, 16]",
                                   f"--pixels 64 --elevation 0 {options}", density=density)
            centre = (numpy.argwhere(picture.sum(axis=2) > 150).mean(axis=0) + 0.5) / 64
            numpy.testing.assert_allclose(centre, (0.30, column), atol=0.03, err_msg=options)
        picture = self.picture("size = [1.0, 1.0, 1.0]\ngrid = [16, 16, 16]", "--pixels 16 --slice z", density=density)
        numpy.testing.assert_array_equal(picture[::-1, :, 0], 255 * density[8])

    def test_bad_options_are_refused_before_any_step(self):
        (self.folder / "taken").write_text("mine")
        for options, cause in [("--every 2", "needs --frames"), ("--frames f --slice x", "2D"),
                               ("--frames f --every 0", "--every"), ("--frames f --show heat", "--show"),
                               ("--frames f --scale nan", "--scale"), ("--frames taken", "cannot write")]:
            self.assertIn(cause, self.plumebench(f"simulate plume2d --backend cpu {options}", status=2).stderr)
        self.assertEqual((self.folder / "taken").read_text(), "mine")


if __name__ == "__main__":
    unittest.main()
